"""Finds the .tx files that Cycles reads in the place of images."""

import glob
from pathlib import Path

import bpy


def has_mipmaps(image: Path) -> bool:
    """Cycles takes a file of its cache only while that bears the image's own time."""
    if image.suffix.lower() == ".tx":
        return True
    chosen = bpy.context.preferences.filepaths.texture_cache_directory.removeprefix("//")
    name = f"{glob.escape(image.name)}*.tx"
    try:
        found = [
            file
            for folder in {chosen, "blender_tx"} - {""}
            for file in (image.parent / folder).glob(name)
        ]
        return any(abs(file.stat().st_mtime - image.stat().st_mtime) < 2 for file in found)
    except OSError:
        return False
