#!/usr/bin/env python3
"""Measures the share of wrong programs that the judge's suites catch. Needs Linux and gcc.

It makes small mechanical changes (mutants) to the model-written solutions in solutions/. The boards
of boards.c, which shares nothing with tiltbench, decide which mutants are wrong. Those then run on
the suite. The status is 1 if one of them passes it.

Columns: the mutants that compile to distinct code; those that the search found no fault in; those
too slow for it to decide; those that it proved wrong; and those of them that the suite catches.
With --mixed, a last column has those that a mixed set of 100 boards catches, on average.
"""

from __future__ import annotations

import argparse
import hashlib
import random
import re
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOKEN = re.compile(r'"[^"]*"|\'[^\']*\'|\w+|<<=?|>>=?|[<>=!+*/-]=|&&|\|\||\+\+|--|->|\S')
REPLACEMENTS = {
    "<": ["<=", "!="],
    "<=": ["<", "=="],
    ">": [">=", "!="],
    ">=": [">", "=="],
    "==": ["!=", "<=", ">="],
    "!=": ["==", "<", ">"],
    "&&": ["||"],
    "||": ["&&"],
    "+": ["-"],
    "-": ["+"],
    "+=": ["-=", "="],
    "-=": ["+="],
    "!": [""],
    "continue": ["break"],
    "break": ["continue"],
    "while": ["if"],
}
CONDITION = r"[^()&|;]+(?:\([^()]*\)[^()&|;]*)*"
SEARCHED_BOARDS = {"12094": 600, "12100": 4000}
SEARCHED_MARBLE_BOARDS = 30000


@dataclass
class Solution:
    """A file named PROBLEM-STYLE.c. Its second line lists names that are easily mixed up."""

    name: str
    problem: str
    lines: list[str]
    twins: dict[str, list[str]]

    @staticmethod
    def read(path: Path) -> Solution:
        lines = path.read_text().splitlines()
        twins: dict[str, list[str]] = {}
        for one, other in re.findall(r"(\w+)/(\w+)", lines[1]):
            twins.setdefault(one, []).append(other)
            twins.setdefault(other, []).append(one)
        return Solution(path.stem, path.stem.split("-")[0], lines, twins)

    def changed_lines(self, line: str) -> Iterator[str]:
        for token in TOKEN.finditer(line):
            word = token.group()
            nearby = [str(int(word) + 1), f"({int(word) - 1})"] if word.isdigit() else []
            for other in REPLACEMENTS.get(word, []) + self.twins.get(word, []) + nearby:
                yield line[: token.start()] + other + line[token.end() :]
        for half in (rf"(&&|\|\|){CONDITION}", rf"{CONDITION}(&&|\|\|)"):
            for part in re.finditer(half, line):
                yield line[: part.start()] + line[part.end() :]
        if line.endswith(";"):
            yield ";"

    def mutants(self) -> Iterator[tuple[str, list[str]]]:
        """Each change, with the whole changed source."""
        lines = self.lines
        for at, line in enumerate(lines):
            if line.startswith(("//", "#")):
                continue
            for new in self.changed_lines(line):
                yield f"line {at + 1}: {new.strip()}", [*lines[:at], new, *lines[at + 1 :]]
            if line.startswith(" ") and line.endswith(";") and lines[at + 1].endswith(";"):
                swapped = [*lines[:at], lines[at + 1], line, *lines[at + 2 :]]
                yield f"lines {at + 1} and {at + 2} swapped", swapped


class Study:
    """Keeps all that does not depend on the suites in a folder, so that a second run is quick."""

    def __init__(self, tiltbench: str, folder: Path, seed: int, mixed_sets: int) -> None:
        self.tiltbench, self.folder, self.seed, self.mixed_sets = tiltbench, folder, seed, mixed_sets
        self.test_sets: dict[tuple[str, ...], Path] = {}
        folder.mkdir(parents=True, exist_ok=True)
        for tool in ("boards", "harness"):
            subprocess.run(["gcc", "-O2", HERE / f"{tool}.c", "-o", folder / tool, "-ldl"], check=True)

    def searched_boards(self, problem: str) -> Path:
        path = self.folder / f"{problem}-{self.seed}.boards"
        if not path.exists():
            count = SEARCHED_BOARDS.get(problem, SEARCHED_MARBLE_BOARDS)
            command = [str(self.folder / "boards"), problem, str(count), str(self.seed)]
            path.write_bytes(subprocess.check_output(command))
        return path

    def test_set(self, problem: str, *flags: str) -> Path:
        """What `gen` writes, smallest first: for the harness, and with the suffix .txt for the judge."""
        key = (problem, *flags)
        if key not in self.test_sets:
            with tempfile.TemporaryDirectory() as out:
                subprocess.run([self.tiltbench, "gen", *key, "--out", out], check=True, capture_output=True)
                inputs = sorted(Path(out).glob("*.in"), key=lambda test: (test.stat().st_size, test))
                tests = [(it.read_text(), it.with_suffix(".out").read_text().split()[0]) for it in inputs]
            path = self.test_sets[key] = self.folder / f"{''.join(key)}.tests"
            path.write_text("".join(f"{board}\0{answer}\0" for board, answer in tests))
            path.with_suffix(".txt").write_text("".join(board for board, _ in tests))
        return self.test_sets[key]

    def build(self, lines: list[str]) -> Path:
        """The library is empty if the source does not compile."""
        text = "\n".join(lines) + "\n"
        library = self.folder / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.so"
        if not library.exists():
            library.with_suffix(".c").write_text(text)
            flags = [
                "-O1",
                "-w",
                "-pipe",
                "-fPIC",
                "-shared",
                "-nostdlib",
                "-Wl,-z,norelro,-z,now",
                "-x",
                "c",
                "-",
            ]
            command = ["gcc", *flags, "-o", str(library)]
            subprocess.run(command, input=text.encode(), capture_output=True, check=False)
            library.touch()
        return library

    def run(self, problem: str, library: Path, boards: Path) -> str:
        milliseconds = "400" if problem == "12094" else "100"
        command = [str(self.folder / "harness"), problem, str(library), str(boards), milliseconds]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout or "crash\n"

    def search(self, problem: str, library: Path) -> str:
        """Mutants that compile to the same code share one search."""
        code = hashlib.sha256(library.read_bytes()).hexdigest()[:16]
        saved = self.folder / f"{problem}-{self.seed}-{code}.found"
        if not saved.exists():
            saved.write_text(self.run(problem, library, self.searched_boards(problem)))
        return saved.read_text()

    def is_caught(self, problem: str, library: Path, tests: Path) -> bool:
        """The harness runs the tests quickly. Where it runs out of time, the judge itself decides."""
        outcome = self.run(problem, library, tests)
        if not outcome.startswith("slow"):
            return not outcome.startswith("right")
        source, boards = str(library.with_suffix(".c")), str(tests.with_suffix(".txt"))
        command = [self.tiltbench, "judge", problem, source, "--tests", boards]
        return subprocess.run(command, capture_output=True, check=False).returncode == 1

    def tally(self, solution: Solution, most: int) -> Counter[str]:
        problem = solution.problem
        original = self.build(solution.lines)
        if self.search(problem, original) != "right\n":
            sys.exit(f"{solution.name} is not right: {self.search(problem, original)}")
        mutants = list(solution.mutants())
        random.Random(self.seed).shuffle(mutants)
        known = {b"", original.read_bytes()}
        counts: Counter[str] = Counter()
        for change, lines in mutants[:most]:
            library = self.build(lines)
            if library.read_bytes() in known:
                continue
            known.add(library.read_bytes())
            outcome, _, board = self.search(problem, library).partition("\n")
            counts.update(["mutants", "wrong" if outcome == "crash" else outcome])
            if outcome in ("right", "slow"):
                continue
            for seed in range(1, self.mixed_sets + 1):
                tests = self.test_set(problem, "--profile=mixed", "--count=100", f"--seed={seed}")
                counts["mixed"] += self.is_caught(problem, library, tests)
            if self.is_caught(problem, library, self.test_set(problem, "--suite")):
                counts["caught"] += 1
            else:
                print(f"{solution.name}, {change}\n{library.with_suffix('.c')}\n{board}", file=sys.stderr)
        return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solutions", nargs="*", type=Path, help="default: all in solutions/")
    parser.add_argument("--tiltbench", default="tiltbench", help="the program whose suites are measured")
    parser.add_argument("--folder", type=Path, default=Path("target/mutants"), help="for its files")
    parser.add_argument("--most", type=int, default=170, help="mutants drawn from each solution")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mixed", type=int, default=0, metavar="SEEDS", help="also measure mixed sets")
    args = parser.parse_args()
    # Some solutions keep a long queue on the stack.
    resource.setrlimit(resource.RLIMIT_STACK, (64 << 20, resource.getrlimit(resource.RLIMIT_STACK)[1]))
    study = Study(args.tiltbench, args.folder.resolve(), args.seed, args.mixed)
    columns = ["mutants", "right", "slow", "wrong", "caught"]

    def print_row(name: str, counts: Counter[str]) -> None:
        mixed = [f"{counts['mixed'] / args.mixed:.1f}"] if args.mixed else []
        print(name, *(counts[column] for column in columns), *mixed, sep="\t", flush=True)

    print("solution", *columns, *(["mixed"] if args.mixed else []), sep="\t")
    total: Counter[str] = Counter()
    for path in args.solutions or sorted((HERE / "solutions").glob("*.c")):
        counts = study.tally(Solution.read(path), args.most)
        total += counts
        print_row(path.stem, counts)
    print_row("all", total)
    sys.exit(total["caught"] < total["wrong"])


if __name__ == "__main__":
    main()
