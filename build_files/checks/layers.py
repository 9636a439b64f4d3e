"""Checks that each folder includes only what its CMake targets link, directly or not."""

import re
from collections import defaultdict
from pathlib import Path

LAYERED = ("kernel", "engine", "plugin")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


class Layers:
    """The table that build_files/cmake/KilnLayers.cmake writes."""

    def __init__(self, table: str, root: Path) -> None:
        self.links: dict[str, set[str]] = {}
        self.owners: dict[Path, set[str]] = defaultdict(set)
        for line in table.splitlines():
            target, links, paths = line.split("\t")
            self.links[target] = set(re.findall(r"[\w:]+", links.replace("$<LINK_ONLY:", "")))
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
        waiting = list(self.owners[folder])
        while waiting:
            target = waiting.pop()
            if target not in reached:
                reached.add(target)
                waiting += self.links.get(target, ())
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
            elif (root / name).is_file():
                other = layers.folder_of(Path(name))
                if not (folder and other and layers.may_include(folder, other)):
                    found.append(f"{file} includes {name}, which its CMake target does not link")
    return found
