#!/usr/bin/env python3
"""Measures how well `tiltbench bench` repeats, alone and beside other work.

    scripts/repeatability.py measure target/release/tiltbench runs
    scripts/repeatability.py table target/release/tiltbench runs

`measure` adds default runs to a folder: ten on the quiet machine and three beside each load, in about
a quarter of an hour. After each, `--earlier PROGRAM` runs an earlier release, and `--slower PROGRAM` a
build that was made slower on purpose. `table` prints what they show, as Markdown. `pin` measures the
times that make each class score as `medium` does.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import json
import multiprocessing
import os
import random
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Result = dict[str, Any]

# The usual number of runs beside each load.
LOADS = {"quiet": 10, "bursts": 3, "one": 3, "steady": 3}
SCORES = ["single", "multi"]
# Those beside which a slowdown should be found.
MILD_LOADS = ["quiet", "bursts"]


def spin(seed: float, origin: float, rests: bool) -> None:
    """Keeps a core busy. Those with the same seed and origin rest at the same times."""
    spells = random.Random(seed)
    lengths = iter(lambda: spells.uniform(0.2, 2.0), None)
    for number, end in enumerate(itertools.accumulate(lengths)):
        while (left := origin + end - time.time()) > 0:
            if rests and number % 2:
                time.sleep(left)


@contextlib.contextmanager
def beside(load: str) -> Iterator[None]:
    """`one` keeps one core busy, `steady` all, and `bursts` all for half of the time."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = {"quiet": 0, "one": 1}.get(load, cores or 1)
    plan = (random.random(), time.time(), load == "bursts")
    spinners = [multiprocessing.Process(target=spin, args=plan, daemon=True) for _ in range(count)]
    for spinner in spinners:
        spinner.start()
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.terminate()
            spinner.join()


def bench(program: str, flags: list[str]) -> Result:
    started = time.monotonic()
    command = [program, "bench", *flags, "--export-json", "-"]
    result: Result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return result | {"run_seconds": time.monotonic() - started}


def saved(folder: Path, build: str, load: str) -> list[Path]:
    return sorted(folder.glob(f"{build}-{load}-*.json"))


def read(path: Path) -> Result:
    result: Result = json.loads(path.read_text())
    return result


def measure(builds: dict[str, str | None], folder: Path, loads: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for load in loads or [load for load, runs in LOADS.items() for _ in range(runs)]:
        for build, command in builds.items():
            if not command or (build == "slower" and load not in MILD_LOADS):
                continue
            with beside(load):
                result = bench(command, [])
            path = folder / f"{build}-{load}-{len(saved(folder, build, load)):03}.json"
            path.write_text(json.dumps(result))
            print(path.name, *(result["score"][score] for score in SCORES), flush=True)


def verdicts(program: str, old: Path, new: Path) -> list[str]:
    command = [program, "compare", str(old), str(new), "--format", "json"]
    compared = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    rows = (row for workload in compared["workloads"] for row in workload["rows"])
    return [row["results"][1]["verdict"] for row in rows]


def gigahertz(result: Result) -> float | None:
    """The higher of the two clock speeds that the report gives."""
    rows = (row for workload in result["workloads"] for row in workload["rows"])
    speeds = sorted(it["clock_hertz"] for row in rows for it in row["samples"] if it.get("clock_hertz"))
    return speeds[-1 - len(speeds) // 20] / 1e9 if speeds else None


def deviation(values: list[float]) -> str:
    return f"{statistics.stdev(values) / statistics.mean(values):.1%}"


def score_cell(results: list[Result], quiet: list[Result], score: str) -> str:
    given = [result["score"] for result in results if result["score"][score] is not None]
    usual = [result["score"][score] for result in quiet if result["score"][score] is not None]
    parts = [f"{len(results) - len(given)} withheld"] if len(given) < len(results) else []
    if given and usual:
        values, middle = [it[score] for it in given], statistics.median(usual)
        parts.append(" to ".join(f"{end / middle - 1:+.1%}" for end in sorted({min(values), max(values)})))
        if results is quiet and len(values) > 1:
            holding = sum(low <= middle <= high for low, high in (it[f"{score}_interval"] for it in given))
            parts.append(f"median {middle:,.0f}, deviation {deviation(values)}, {holding} intervals hold it")
            scored = [(result["score"][score], gigahertz(result)) for result in results]
            if for_each := [value / speed for value, speed in scored if value and speed]:
                parts.append(f"deviation for each GHz {deviation(for_each)}")
    return "; ".join(parts)


def pairs_row(name: str, program: str, pairs: list[tuple[Path, Path]]) -> str:
    found = [verdicts(program, old, new) for old, new in pairs]
    alarms = sum("slower: a regression" in rows for rows in found)
    counts = Counter(itertools.chain.from_iterable(found)).most_common()
    rows = ", ".join(f"{count} {verdict}" for verdict, count in counts)
    return f"| {name} | {len(pairs)} | {alarms} | {rows} |"


def table(program: str, folder: Path) -> None:
    print("| Build | Load | Runs | Longest | One thread, against the quiet median | All threads |")
    print("| --- " * 6 + "|")
    for build in ["this", "earlier"]:
        runs = {load: [read(path) for path in saved(folder, build, load)] for load in LOADS}
        for load, results in ((load, results) for load, results in runs.items() if results):
            longest = max(result["run_seconds"] for result in results)
            cells = " | ".join(score_cell(results, runs["quiet"], score) for score in SCORES)
            print(f"| {build} | {load} | {len(results)} | {longest:.0f} s | {cells} |")

    print("\n| `compare` | Pairs | With a regression | Rows |\n" + "| --- " * 4 + "|")
    every = [path for load in LOADS for path in saved(folder, "this", load)]
    print(pairs_row("A build against itself", program, list(itertools.permutations(every, 2))))
    for load in MILD_LOADS:
        if pairs := list(itertools.product(saved(folder, "this", "quiet"), saved(folder, "slower", load))):
            print(pairs_row(f"Against the slower build, {load}", program, pairs))


def pin(program: str, classes: list[str]) -> None:
    """Each class runs between two runs of medium, so that a drift of the machine cancels."""

    def score(name: str) -> Result:
        found: Result = bench(program, ["--class", name, "--sequential"])["score"]
        return found

    before = score("medium")
    for name in classes:
        own, after = score(name), score("medium")
        medium = statistics.geometric_mean([before["single"], after["single"]])
        par = own["par_seconds"] * medium / own["single"]
        print(f"{name}: {own['single']:.0f} beside {medium:.0f}; par_seconds {par:.3g}", flush=True)
        before = after


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    measuring, tabling, pinning = (commands.add_parser(name) for name in ["measure", "table", "pin"])
    for command in [measuring, tabling, pinning]:
        command.add_argument("program")
    for command in [measuring, tabling]:
        command.add_argument("folder", type=Path)
    for build in ["--earlier", "--slower"]:
        measuring.add_argument(build, metavar="PROGRAM")
    measuring.add_argument("--loads", nargs="+", choices=LOADS, default=[], help="a run for each")
    pinning.add_argument("--classes", nargs="+", default=["small", "large", "huge"])
    given = parser.parse_args()
    if given.command == "measure":
        builds = {"this": given.program, "earlier": given.earlier, "slower": given.slower}
        measure(builds, given.folder, given.loads)
    elif given.command == "table":
        table(given.program, given.folder)
    else:
        pin(given.program, given.classes)


if __name__ == "__main__":
    main()
