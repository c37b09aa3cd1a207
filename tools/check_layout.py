#!/usr/bin/env python3
"""Checks the rules of docs/design.md that the compiler does not.

- Imports point down the list of layers, and make no circle between files.
- The library hides no item, and names no flag.

Test code is left out. The sources are read as text, which is enough once rustfmt has laid them out.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
LIBRARY = REPOSITORY / "src/lib.rs"
COMMAND = REPOSITORY / "src/bin/slidetile/main.rs"

TEST_MODULE = re.compile(r"^#\[cfg\(test\)\]\n(?:pub\S* )?mod \w+(?:;| \{.*?^\})", re.MULTILINE | re.DOTALL)
COMMENT = re.compile(r"^\s*//.*$", re.MULTILINE)
MODULE = re.compile(r"^(?:pub\S* )?mod (\w+);", re.MULTILINE)
IMPORT = re.compile(r"^\s*(pub\S* )?use ([^;]+);", re.MULTILINE)
INLINE_PATH = re.compile(r"\b(?:crate|super)(?:::\w+)+")
FLAG = re.compile(r"[ \"`]--[a-z][a-z-]+")

# A module or an item, from the root of its crate.
Name = tuple[str, ...]


def expand(tree: str) -> Iterator[Name]:
    """The paths of an import such as `a::{b, c::{self, d}}`."""
    prefixes: list[Name] = [()]
    path: Name = ()
    for token in re.findall(r"\w+|[{},]", re.sub(r" as \w+", "", tree) + ","):
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif token in ",}":
            if path:
                yield tuple(part for part in prefixes[-1] + path if part != "self")
            if token == "}":
                prefixes.pop()
        path = () if token in "{}," else (*path, token)


class Crate:
    def __init__(self, root: Path) -> None:
        self.files: dict[Name, Path] = {}
        self.code: dict[Name, str] = {}
        self._read((), root)

    def _read(self, module: Name, file: Path) -> None:
        self.files[module] = file.relative_to(REPOSITORY)
        self.code[module] = COMMENT.sub("", TEST_MODULE.sub("", file.read_text()))
        for child in MODULE.findall(self.code[module]):
            single = file.parent / f"{child}.rs"
            self._read((*module, child), single if single.exists() else file.parent / child / "mod.rs")

    def _absolute(self, module: Name, path: Name) -> Name | None:
        """The item that a path in a module names, unless it is another crate's."""
        if path[0] == "crate":
            return path[1:]
        if path[0] == "super":
            outer = module[:-1]
            return self._absolute(outer, path[1:]) if path[1:2] == ("super",) else outer + path[1:]
        return module + path if (*module, path[0]) in self.files else None

    def _imports(self, module: Name) -> Iterator[Name]:
        for _, tree in IMPORT.findall(self.code[module]):
            for path in expand(tree):
                if absolute := self._absolute(module, path):
                    yield absolute

    def _definer(self, name: Name) -> Name:
        """The module that defines an item, behind any re-exports."""
        module = name
        while module not in self.files:
            module = module[:-1]
        item = name[len(module) :][:1]
        for imported in self._imports(module):
            if imported[-1:] == item:
                return self._definer(imported)
        return module

    def uses(self, module: Name) -> set[Name]:
        """The modules whose items a module uses. To re-export an item is not to use it."""
        code = self.code[module]
        paths = [path for public, tree in IMPORT.findall(code) if not public for path in expand(tree)]
        paths += [tuple(path.split("::")) for path in INLINE_PATH.findall(IMPORT.sub("", code))]
        names = (self._absolute(module, path) for path in paths)
        return {self._definer(name) for name in names if name} - {module}


def circles(crate: Crate) -> Iterator[str]:
    try:
        TopologicalSorter({module: crate.uses(module) for module in crate.files}).prepare()
    except CycleError as error:
        yield "a circle of imports: " + ", ".join(str(crate.files[module]) for module in error.args[1])


def layers() -> list[str]:
    """The library's modules from the top down, as the table in the manual lists them."""
    manual = (REPOSITORY / "docs/design.md").read_text()
    table = manual.split("## Layers")[1].split("\n## ")[0]
    return re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE)


def upward_imports(library: Crate) -> Iterator[str]:
    order = layers()
    for module, file in library.files.items():
        if module and module[0] not in order:
            yield f"{file} is in no layer of docs/design.md"
        elif module:
            above = order[: order.index(module[0])]
            yield from (f"{file} imports {used[0]}, above it" for used in library.uses(module) if used[0] in above)


def leaks(library: Crate) -> Iterator[str]:
    for module, code in library.code.items():
        if "doc(hidden)" in code:
            yield f"{library.files[module]} hides an item"
        for flag in FLAG.findall(code):
            yield f"{library.files[module]} names the flag {flag[1:]}"


def main() -> None:
    library = Crate(LIBRARY)
    faults = [*upward_imports(library), *leaks(library)]
    for crate in (library, Crate(COMMAND)):
        faults += circles(crate)
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
