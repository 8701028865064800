#!/usr/bin/env python3
"""Regenerate the benchmark output in README.md and its chart, with $TILTBENCH or a release build."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FROM_SOURCE = ["cargo", "run", "--release", "--quiet", "--"]


def bench(*flags: str) -> str:
    program = [os.environ["TILTBENCH"]] if "TILTBENCH" in os.environ else FROM_SOURCE
    command = [*program, "bench", *flags]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        report = bench("--project", "4,16,64", "--export-svg", folder)
        shutil.copyfile(Path(folder) / "speed-up.svg", ROOT / "docs" / "speed-up.svg")

    # The chart shows the projection, and a bare run has no such table.
    report = re.sub(r"Projection: .*?\n\n", "", report, flags=re.DOTALL)
    readme = ROOT / "README.md"
    shown = f"```console\n$ tiltbench bench\n{report}```"
    pattern = r"```console\n\$ tiltbench bench.*?```"
    text, found = re.subn(pattern, lambda _: shown, readme.read_text("utf-8"), count=1, flags=re.DOTALL)
    if not found:
        raise SystemExit("README.md has no block of benchmark output to replace")
    readme.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
