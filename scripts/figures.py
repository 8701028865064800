#!/usr/bin/env python3
"""Measures the figures of docs/performance.md on this machine, and prints them as Markdown.

    cargo build --release && scripts/figures.py target/release/tiltbench

It takes a few minutes on two cores, and needs Linux or macOS. To set another program beside ours,
give the name of a workload and a command that reads its boards from standard input:

    scripts/figures.py target/release/tiltbench --rival deep './my-solver 10'
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# For each workload, the arguments of `gen` and the command that is timed.
WORKLOADS = {
    "small": ("12100 --size 4 --count 200000", "solve 12100"),
    "shallow": ("12100 --count 5000", "solve 12100"),
    "deep": ("12094 --count 100", "solve 12094"),
    "deeper": ("2048", "solve 2048 --depth 16"),
    "marble": ("13460 --count 1000000", "solve 13460"),
    "maze": ("marble --size 256 --walls 0.1", "count marble"),
    "crowd": ("marble --size 22 --reds 3 --blues 3 --walls 0.18", "count marble"),
    "positions": ("2048 --size 8 --count 5", "count 2048 --depth 16"),
}
# A rival that takes longer than this in all gets no further runs.
RIVAL_SECONDS = 10


@dataclass
class Run:
    seconds: float
    mebibytes: float
    # The sum of the numbers printed. A count may be printed by level or as a total.
    total: int


def run(command: list[str], boards: Path, copies: int = 1) -> Run:
    """Times whole processes, all started together."""
    with tempfile.TemporaryFile("w+") as output:
        inputs = [boards.open() for _ in range(copies)]
        started = time.perf_counter()
        children = [subprocess.Popen(command, stdin=file, stdout=output) for file in inputs]
        endings = [os.wait4(child.pid, 0) for child in children]
        seconds = time.perf_counter() - started
        for file in inputs:
            file.close()
        if any(status for _, status, _ in endings):
            sys.exit(f"{shlex.join(command)} failed")
        output.seek(0)
        unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
        # A child's peak memory starts at ours, so we never hold a whole output.
        total = sum(int(word) for line in output for word in line.split()) if copies == 1 else 0
        return Run(seconds, endings[0][2].ru_maxrss / unit, total)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def ratio(above: list[Run], below: list[Run]) -> float:
    """The median over the rounds, so that each ratio is of two runs close in time."""
    return statistics.median(a.seconds / b.seconds for a, b in zip(above, below))


def time_of(runs: list[Run]) -> str:
    return duration(statistics.median(run.seconds for run in runs))


class Figures:
    def __init__(self, program: str, folder: Path, rounds: int) -> None:
        self.program, self.folder, self.rounds = program, folder, rounds

    def command(self, arguments: str, threads: int = 1) -> list[str]:
        return [self.program, *arguments.split(), "--threads", str(threads)]

    def boards(self, arguments: str) -> Path:
        path = self.folder / arguments
        with path.open("w") as file:
            generate = [self.program, "gen", *arguments.split(), "--seed", "1"]
            subprocess.run(generate, stdout=file, check=True)
        return path

    def throughput(self, threads: int) -> None:
        print(f"| `gen …` | Command | One thread | {threads} threads | Ceiling | States | Memory |")
        print("| --- " * 7 + "|")
        for source, arguments in WORKLOADS.values():
            boards = self.boards(source)
            one, many, copies = [], [], []
            for _ in range(self.rounds):
                one.append(run(self.command(arguments), boards))
                many.append(run(self.command(arguments, threads), boards))
                copies.append(run(self.command(arguments), boards, threads))
            counted = " | "
            if arguments.startswith("count"):
                counted = f"{one[0].total / 1e6:.1f} million | {one[0].mebibytes:.0f} MiB"
            print(
                f"| `{source}` | `{arguments}` | {time_of(one)} | {ratio(one, many):.2f}× "
                f"| {threads * ratio(one, copies):.2f}× | {counted} |"
            )

    def growth(self) -> None:
        print("| 2048 boards | Depth | Time for a board |\n| --- | --- | --- |")
        for size, count, depths in [(20, 40, [8, 10, 12, 14]), (64, 12, [8]), (200, 3, [8])]:
            boards = self.boards(f"2048 --size {size} --count {count}")
            for depth in depths:
                command = self.command(f"solve 2048 --depth {depth}")
                seconds = statistics.median(run(command, boards).seconds for _ in range(3))
                print(f"| {count} of {size}×{size} | {depth} | {duration(seconds / count)} |")

    def rivals(self, rivals: list[list[str]]) -> None:
        print("| Workload | Rival | Its time | Ours | Ratio |\n" + "| --- " * 5 + "|")
        for name, rival in rivals:
            source, arguments = WORKLOADS[name]
            boards = self.boards(source)
            ours: list[Run] = []
            theirs: list[Run] = []
            while len(ours) < self.rounds and sum(run.seconds for run in theirs) < RIVAL_SECONDS:
                ours.append(run(self.command(arguments), boards))
                theirs.append(run(shlex.split(rival), boards))
            if ours[0].total != theirs[0].total:
                sys.exit(f"{rival} gives other answers")
            times = f"{time_of(theirs)} | {time_of(ours)} | {ratio(theirs, ours):.3g}×"
            print(f"| {name} | `{rival}` | {times} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument(
        "--rival",
        nargs=2,
        action="append",
        metavar=("WORKLOAD", "COMMAND"),
        help="measure only rivals; WORKLOAD is one of " + ", ".join(WORKLOADS),
    )
    arguments = parser.parse_args()
    for name, _ in arguments.rival or []:
        if name not in WORKLOADS:
            parser.error(f"there is no workload {name}")
    with tempfile.TemporaryDirectory() as folder:
        figures = Figures(arguments.program, Path(folder), arguments.rounds)
        if arguments.rival:
            figures.rivals(arguments.rival)
        else:
            figures.throughput(arguments.threads)
            print()
            figures.growth()


if __name__ == "__main__":
    main()
