"""Finds the .tx files that Cycles reads in the place of images, and has it make missing ones."""

import hashlib
import os
import re
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import bpy
import numpy as np

from . import color
from .image_png import sixteen_bit_png

_DEFAULT_FOLDER = "blender_tx"
_PROBE_SIZE = 128  # Cycles makes no file for an image that is smaller than a tile.
_MAY_HAVE_MIPMAPS = {".tx", ".tif", ".tiff", ".exr"}
# As Cycles names each mode in a file's hash, and as its `maketx` takes it.
_ALPHA = {
    "STRAIGHT": ("unassociated", "straight"),
    "PREMUL": ("associated", "premultiplied"),
    "CHANNEL_PACKED": ("channel_packed", "channel_packed"),
    "NONE": ("ignore", "none"),
}


def _make(path: str, color_space: str, alpha_mode: str, folder: str) -> str:
    import _cycles  # type: ignore[import-not-found]

    alpha = _ALPHA[alpha_mode][1]
    return _cycles.maketx(path, colorspace=color_space, alpha_type=alpha, cache_dir=folder)


@cache
def _working_space_text(_matrix: tuple[float, ...]) -> str:
    """Cycles' own rounding of its matrix from XYZ, which it notes in each file that it makes."""
    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder, "probe.png")
        probe.write_bytes(sixteen_bit_png(np.ones((_PROBE_SIZE, _PROBE_SIZE, 4), np.float32)))
        made = Path(_make(str(probe), "auto", "NONE", "")).read_bytes()
    found = re.search(rb"(?:-?\d[\d.e+-]*_){11}0", made)
    return found[0].decode() if found else ""


def _is_up_to_date(made: Path, image: Path) -> bool:
    try:
        return int(made.stat().st_mtime) == int(image.stat().st_mtime)
    except OSError:
        return False


class TextureCache(NamedTuple):
    folder: str  # Relative to each image, or absolute.
    generates: bool

    @classmethod
    def of(cls, scene: bpy.types.Scene) -> Self | None:
        if not getattr(scene.render, "use_texture_cache", False):
            return None
        folder = bpy.context.preferences.filepaths.texture_cache_directory
        return cls(folder.removeprefix("//"), scene.render.use_auto_generate_texture_cache)

    def mipmaps_of(self, image: bpy.types.Image, path: str) -> str:
        """The file that may have them, or nothing."""
        source = Path(path)
        for folder in dict.fromkeys(filter(None, (self.folder, _DEFAULT_FOLDER))):
            # Most images have no such folder, and need no name.
            if os.path.isdir(place := source.parent / folder):
                made = place / self._name(image, source, folder)
                if _is_up_to_date(made, source):
                    return str(made)
        if self.generates and os.path.isfile(path):
            try:
                return _make(path, image.colorspace_settings.name, image.alpha_mode, self.folder)
            except RuntimeError:  # As in Cycles, the image is then read whole.
                return ""
        return path if source.suffix.lower() in _MAY_HAVE_MIPMAPS else ""

    @staticmethod
    def _name(image: bpy.types.Image, source: Path, folder: str) -> str:
        space = image.colorspace_settings
        recipe = {
            "xyz_to_scene_linear": _working_space_text(tuple(color.xyz_to_working_space())),
            "colorspace": "data" if space.is_data else space.name,
            "alpha": _ALPHA[image.alpha_mode][0],
            "format": "plain",
        }
        if os.path.isabs(folder):
            is_on_one_drive = Path(folder).drive.lower() == source.drive.lower()
            recipe["filepath"] = os.path.relpath(source, folder) if is_on_one_drive else str(source)
        text = "".join(f"{key}:{value}" for key, value in recipe.items())
        digest = hashlib.md5(text.encode(errors="surrogateescape"), usedforsecurity=False)
        return f"{source.name}.0-{digest.hexdigest().upper()}.tx"
