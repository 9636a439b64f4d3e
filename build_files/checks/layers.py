"""Checks that each folder includes only what its CMake targets link, or those pass on."""

import re
from collections import defaultdict
from pathlib import Path

LAYERED = ("kernel", "engine", "plugin")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


class Layers:
    """The table that build_files/cmake/KilnLayers.cmake writes."""

    def __init__(self, table: str, root: Path) -> None:
        self.linked: dict[str, list[str]] = {}
        self.passed_on: dict[str, list[str]] = {}
        self.owners: dict[Path, set[str]] = defaultdict(set)
        for line in table.splitlines():
            target, linked, passed_on, paths = line.split("\t")
            self.linked[target] = linked.split(";")
            self.passed_on[target] = passed_on.split(";")
            for path in (Path(name).resolve() for name in paths.split(";") if name):
                if path.is_relative_to(root):
                    folder = path if path.is_dir() else path.parent
                    self.owners[folder.relative_to(root)].add(target)

    def folder_of(self, file: Path) -> Path | None:
        return next((folder for folder in file.parents if folder in self.owners), None)

    def may_include(self, folder: Path, other: Path) -> bool:
        # A folder shares its headers with a module or a tool inside it.
        if folder.is_relative_to(other) or other.is_relative_to(folder):
            return True
        reached: set[str] = set()
        waiting = [link for own in self.owners[folder] for link in (own, *self.linked[own])]
        while waiting:
            target = waiting.pop()
            if target not in reached:
                reached.add(target)
                waiting += self.passed_on.get(target, ())
        return bool(reached & self.owners[other])


def violations(layers: Layers, root: Path, files: list[Path]) -> list[str]:
    """`files` are relative to `root`."""
    found = []
    for file in files:
        folder = layers.folder_of(file)
        if file.parts[0] not in LAYERED:
            continue
        for name in INCLUDE.findall((root / file).read_text(encoding="utf-8")):
            if ".." in Path(name).parts:
                found.append(f"{file} includes {name}; name it from the root of the tree")
            elif Path(name).parts[0] in LAYERED or (root / name).is_file():  # Or is generated.
                other = layers.folder_of(Path(name))
                if not (folder and other and layers.may_include(folder, other)):
                    found.append(f"{file} includes {name}, which its CMake target does not link")
    return found
