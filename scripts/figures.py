#!/usr/bin/env python3
"""Measures the figures of docs/performance.md on this machine, and prints them as Markdown.

    cargo build --release && scripts/figures.py target/release/tiltbench

It takes a few minutes on two cores, and needs Linux or macOS. To set another program beside ours,
give the name of a workload and a command that reads its boards from standard input:

    scripts/figures.py target/release/tiltbench --rival deep './my-solver 10'

With --shapes, it times boards that grow step by step, so that a sudden rise in cost shows up.
"""

import argparse
import json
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

# Series of shapes, as the arguments of `gen`, the command, and what takes the place of {} in them.
SERIES = [
    ("2048 --size {}", "solve 2048 --depth 5", [3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 256]),
    ("2048 --size {}", "solve 2048 --depth 8", [3, 4, 5, 8, 9, 12, 13, 20, 21, 32, 33, 64, 65]),
    ("2048 --size 4", "solve 2048 --depth {}", [3, 4, 5, 6, 7, 8, 9, 10, 11, 12]),
    ("2048 --size 20", "solve 2048 --depth {}", [3, 4, 5, 6, 7, 8, 9, 10, 11, 12]),
    ("2048 --size {}", "count 2048 --depth 6", [2, 3, 4, 5, 8, 9, 16, 17, 32]),
    ("marble --size {}", "solve marble", [6, 9, 10, 11, 16, 22, 23, 40, 64, 65, 128]),
    ("marble --size {}", "count marble", [6, 10, 11, 22, 23, 40, 64, 65, 128]),
    ("marble --size {} --blues 0", "count marble", [6, 10, 11, 22, 23, 60, 256]),
    ("marble --size {} --reds 2 --blues 2", "solve marble", [6, 8, 10, 11, 14, 15, 20]),
    ("marble --size 8 --blues 2 --reds {}", "count marble", [1, 2, 3, 4, 5, 6, 7, 8]),
]
# A shape gets enough boards for about this long, unless they would have more bytes than this.
SHAPE_SECONDS = 0.05
SHAPE_BYTES = 50_000_000


@dataclass
class Run:
    seconds: float
    mebibytes: float
    # The sum of the numbers printed, if they are checked. A count may be by level or a total.
    total: int


def run(command: list[str], boards: Path, copies: int = 1, is_checked: bool = False) -> Run:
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
        words = (word for line in output for word in line.split())
        total = sum(map(int, words)) if is_checked else 0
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
                one.append(run(self.command(arguments), boards, is_checked=True))
                many.append(run(self.command(arguments, threads), boards))
                copies.append(run(self.command(arguments), boards, threads))
            counted = " | "
            if arguments.startswith("count"):
                counted = f"{one[0].total / 1e6:.1f} million | {one[0].mebibytes:.0f} MiB"
            print(
                f"| `{source}` | `{arguments}` | {time_of(one)} | {ratio(one, many):.2f}× "
                f"| {threads * ratio(one, copies):.2f}× | {counted} |"
            )

    def work(self, arguments: str, boards: Path) -> int:
        """The nodes of a solve, or the states of a count."""
        flags = " --stats" if arguments.startswith("solve") else ""
        command = [*self.command(f"{arguments}{flags} --format json"), str(boards)]
        lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
        results = map(json.loads, lines)
        return sum(result["stats"]["nodes"] if flags else result["total"] for result in results)

    def least(self, command: list[str], boards: Path) -> float:
        return min(run(command, boards).seconds for _ in range(min(self.rounds, 3)))

    def shapes(self, threads: int) -> None:
        heads = "Time for a board | For a node or state | Over the row before | `--moves` costs"
        print(f"| `gen …` | Command | {heads} | {threads} threads |\n" + "| --- " * 7 + "|")
        for sources, commands, values in SERIES:
            before = None
            for value in values:
                source, arguments, count = sources.format(value), commands.format(value), 4
                while True:
                    boards = self.boards(f"{source} --count {count}")
                    factor = SHAPE_SECONDS / run(self.command(arguments), boards).seconds
                    factor = min(factor, SHAPE_BYTES / boards.stat().st_size)
                    if factor < 1.5:
                        break
                    boards.unlink()
                    count = round(count * factor)
                seconds = self.least(self.command(arguments), boards)
                speed_up = seconds / self.least(self.command(arguments, threads), boards)
                moves = ""
                if arguments.startswith("solve"):
                    with_moves = self.least(self.command(f"{arguments} --moves"), boards)
                    moves = f"{with_moves / seconds:.1f}×"
                each = 1e9 * seconds / self.work(arguments, boards)
                step, before = f"{each / before:.1f}×" if before else "", each
                boards.unlink()
                print(
                    f"| `{source}` | `{arguments}` | {1e6 * seconds / count:,.2f} µs "
                    f"| {each:,.1f} ns | {step} | {moves} | {speed_up:.2f}× |",
                    flush=True,
                )

    def rivals(self, rivals: list[list[str]]) -> None:
        print("| Workload | Rival | Its time | Ours | Ratio |\n" + "| --- " * 5 + "|")
        for name, rival in rivals:
            source, arguments = WORKLOADS[name]
            boards = self.boards(source)
            ours: list[Run] = []
            theirs: list[Run] = []
            while len(ours) < self.rounds and sum(run.seconds for run in theirs) < RIVAL_SECONDS:
                ours.append(run(self.command(arguments), boards, is_checked=True))
                theirs.append(run(shlex.split(rival), boards, is_checked=True))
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
    parser.add_argument("--shapes", action="store_true", help="measure only the series of shapes")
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
        elif arguments.shapes:
            figures.shapes(arguments.threads)
        else:
            figures.throughput(arguments.threads)


if __name__ == "__main__":
    main()
