"""Fails if modules import each other in a circle, or across a line that the design draws."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]

SOURCE = Path(__file__).resolve().parent.parent / "src"
PUZZLES = sorted(path.parent.name for path in SOURCE.glob("*/problems.rs"))
TERMINAL_CRATES = re.compile(r"\b(clap\w*|console|indicatif)::")


def module_of(file: Path) -> Module:
    parts = file.relative_to(SOURCE).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def code_of(file: Path) -> str:
    """The file without its comments and its inline tests."""
    code = re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", file.read_text(encoding="utf-8"))[0]
    return re.sub(r"//.*", "", code)


def expand(tree: str) -> list[str]:
    """`a::{b, c::d}` as `a::b` and `a::c::d`."""
    tree = re.sub(r"\s+as\s+\w+|\s", "", tree)
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        paths = ",".join(group[1] + item for item in group[2].split(",") if item)
        tree = tree[: group.start()] + paths + tree[group.end() :]
    return [path for path in tree.split(",") if path]


def absolute(path: str, module: Module) -> Module:
    first, *rest = path.split("::")
    if first == "crate":
        return tuple(rest)
    if first == "super":
        return absolute("::".join(rest), module[:-1])
    return (*module, first, *rest)


def used_paths(code: str) -> list[str]:
    private = re.sub(r"\bpub(\(\w+\))? use [^;]+;", "", code)
    trees = re.findall(r"\buse ([^;]+);", private)
    inline = re.findall(r"\b(?:crate|super)(?:::\w+)+", re.sub(r"\buse [^;]+;", "", private))
    return [path for tree in trees for path in expand(tree)] + inline


def imports_of(codes: dict[Module, str]) -> dict[Module, set[Module]]:
    """The modules that define what each one uses, through any re-exports."""
    exports = {
        (*module, path.split("::")[-1]): absolute(path, module)
        for module, code in codes.items()
        for tree in re.findall(r"\bpub(?:\(\w+\))? use ([^;]+);", code)
        for path in expand(tree)
        if "::" in path
    }

    def home(path: Module) -> Module:
        if path in codes:
            return path
        return home(exports[path] if path in exports else path[:-1])

    return {
        module: {home(absolute(path, module)) for path in used_paths(code)} - {module}
        for module, code in codes.items()
    }


def circle_in(imports: dict[Module, set[Module]]) -> list[str]:
    """A circle among the files and folders of one folder, if there is one."""
    siblings: dict[str, set[str]] = {}
    for module, targets in imports.items():
        for target in targets:
            pairs = enumerate(zip(module, target, strict=False), start=1)
            if depth := next((depth for depth, (one, other) in pairs if one != other), 0):
                siblings.setdefault("/".join(module[:depth]), set()).add("/".join(target[:depth]))
    try:
        TopologicalSorter(siblings).prepare()
    except CycleError as error:
        return [f"a circle: {' <- '.join(error.args[1])}"]
    return []


def forbidden(module: Module, target: Module) -> bool:
    if not module or not target:
        return False
    if target[0] in PUZZLES and module[0] not in ("cli", target[0]):
        return True
    # A seed's boards must not change when the hunt is tuned.
    promised = module[0] == "generate" or module[-1] in ("generator", "profiles", "long", "starts")
    return promised and (target[0] == "explore" or target[-1] == "hunt")


def main() -> int:
    files = [file for file in SOURCE.rglob("*.rs") if not file.stem.endswith("tests")]
    codes = {module_of(file): code_of(file) for file in files}
    imports = imports_of(codes)
    faults = circle_in(imports)
    for module, targets in imports.items():
        name = "/".join(module)
        faults += [f"{name} imports {'/'.join(it)}" for it in targets if forbidden(module, it)]
        if module[:1] != ("cli",) and TERMINAL_CRATES.search(codes[module]):
            faults.append(f"{name} uses the command line or the terminal")
    print("\n".join(faults) or f"The imports of {len(codes)} modules run one way.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
