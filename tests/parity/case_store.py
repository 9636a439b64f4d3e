"""Keeps the cases of each file in cases/, with Cycles' renders of them, between runs.

They are kept together because Blender orders a new sphere's faces, and so its particles, by
chance: a reference holds only for the very file that it was rendered from.
"""

import hashlib
import re
import shutil
from pathlib import Path

from launcher import Blender
from setup.toolbox import provide, tools_folder

CASES = Path(__file__).resolve().with_name("cases")
HELPERS = {"stage.py", "props.py", "node_builder.py"}
MODULES = [
    path
    for path in sorted(CASES.glob("*.py"))
    if path.name not in HELPERS and not path.name.startswith("make")
]


def sources_of(module: Path) -> set[Path]:
    """With all that it imports from its folder."""
    names = re.findall(r"^(?:from|import) (\w+)", module.read_text(), flags=re.M)
    imported = [path for name in names if (path := CASES / f"{name}.py").exists()]
    return {module}.union(*map(sources_of, imported))


def stored_cases(blender: Blender, module: Path, prefixes: tuple[str, ...] = ()) -> Path:
    """The folder of a module's cases, or of those with one of the prefixes."""
    sources = sorted(sources_of(module) | {CASES / "make.py"})
    content = b"".join(path.read_bytes() for path in sources) + repr(prefixes).encode()
    family = f"cases/{re.sub(r'[^0-9.]', '', blender.version)}-{module.stem}"

    def make(folder: Path) -> None:
        for outdated in tools_folder().glob(f"{family}-*"):
            shutil.rmtree(outdated)
        made = blender.run(CASES / "make.py", folder, module.name, *prefixes)
        assert made.returncode == 0, made.stdout
        assert "NOT BUILT" not in made.stdout, made.stdout

    return provide(f"{family}-{hashlib.sha256(content).hexdigest()[:12]}", make)
