#!/usr/bin/env python3
"""Regenerate the benchmark output in README.md and the chart in docs/."""

import re
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BENCH = ["bench", "12094", "--count", "6", "--ablate", "--time-limit", "60s"]
CHART_TITLE = "What each technique buys"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "report.html"
        command = ["cargo", "run", "--release", "--quiet", "--", *BENCH, "--export-html", str(page)]
        run = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8")
        chart = re.search(rf"{CHART_TITLE}.*?(<svg.*?</svg>)", page.read_text("utf-8"), re.DOTALL)
    if chart is None:
        raise SystemExit(f"the report has no chart titled {CHART_TITLE!r}")

    readme = ROOT / "README.md"
    shown = f"```console\n$ tiltbench {' '.join(BENCH)}\n{run.stdout}```"
    pattern = r"```console\n\$ tiltbench bench.*?```"
    text, found = re.subn(pattern, lambda _: shown, readme.read_text("utf-8"), count=1, flags=re.DOTALL)
    if not found:
        raise SystemExit("README.md has no block of benchmark output to replace")
    readme.write_text(text, "utf-8")
    (ROOT / "docs" / "techniques.svg").write_text(chart[1] + "\n", "utf-8")


if __name__ == "__main__":
    main()
