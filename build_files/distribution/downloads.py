"""Fills the folder that a web server offers: zips, the wheel, Blender's index and checksums."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

from distribution.wheels import wheel_from
from setup import toolbox
from setup.blender import blender_on_path, bpy_folder, bpy_python

CHECKSUMS = "SHA256SUMS"


def extension_command() -> list[str | Path]:
    """`blender --command extension`. The bpy module has the script that stands behind it."""
    if blender := blender_on_path():
        return [blender, "--factory-startup", "--command", "extension"]
    python = bpy_python()
    return [
        python,
        next(bpy_folder(python).glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py")),
    ]


def write_downloads(
    linux: Path, folder: Path, command: Sequence[str | Path], *others: Path
) -> None:
    """Replaces an earlier release in the folder, and leaves any other file alone."""
    folder.mkdir(parents=True, exist_ok=True)
    for earlier in [*folder.glob("kiln-*.zip"), *folder.glob("kiln_render-*.whl")]:
        earlier.unlink()
    files = [Path(shutil.copy(extension, folder)) for extension in (linux, *others)]
    files.append(wheel_from(linux, folder))
    toolbox.run(*command, "server-generate", f"--repo-dir={folder.resolve()}", "--html")
    lines = (f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files)
    (folder / CHECKSUMS).write_text("".join(lines))
