"""Blender's colour management: the working space, and the way to it from an image's space."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Color
from numpy.typing import NDArray

from ..behaviours import blender_has
from .image_library import NEWEST_CTF_VERSION

_BUILT_IN = {"sRGB", "Linear Rec.709"}  # Kiln converts these to Rec.709 by itself.


@cache
def config_path() -> str:
    if known := getattr(getattr(bpy.data, "colorspace", None), "ocio_config_path", ""):
        return known
    stock = Path(bpy.utils.system_resource("DATAFILES", path="colormanagement"), "config.ocio")
    return os.environ.get("BLENDER_OCIO") or os.environ.get("OCIO") or str(stock)


def is_rec709() -> bool:
    """Of the working space, which the file chooses since Blender 5, and the config before."""
    probe = (0.9, 0.1, 0.4)
    return np.allclose(Color(probe).from_rec709_linear_to_scene_linear(), probe, atol=1e-3)


def xyz_to_working_space() -> list[float]:
    """A matrix, row by row."""
    columns = [Color(axis).from_xyz_d65_to_scene_linear() for axis in np.eye(3)]
    return [column[row] for row in range(3) for column in columns]


def decode_srgb(values: NDArray) -> NDArray:
    return np.where(values < 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def _working_space() -> str:
    return bpy.data.colorspace.working_space if hasattr(bpy.data, "colorspace") else "scene_linear"


@cache
def _library() -> Any:
    """PyOpenColorIO, which only official builds have."""
    if hasattr(bpy.utils, "expose_bundled_modules"):
        bpy.utils.expose_bundled_modules()
    try:
        import PyOpenColorIO  # type: ignore[import-not-found]
    except ImportError:
        return None
    return PyOpenColorIO


def can_reach_working_space() -> bool:
    """Without the library Kiln converts by name, to the config's own scene-linear space."""
    return _library() is not None or is_rec709() or not blender_has("WorkingSpaceSetting")


@cache
def _transform(color_space: str, working_space: str) -> tuple[Any, str]:
    if (ocio := _library()) is None:
        return None, ""
    try:
        config = ocio.Config.CreateFromFile(config_path())
        processor = config.getProcessor(color_space, working_space)
        return processor, processor.createGroupTransform().write("Color Transform Format", config)
    except (ocio.Exception, ocio.ExceptionMissingFile):
        return None, ""


def transform_text(color_space: str) -> str:
    """The way to scene linear as a CTF file, since Kiln's library may be too old for the config.

    Without it Kiln looks the name up in the config, and warns if it cannot.
    """
    if color_space in _BUILT_IN and is_rec709():
        return ""
    return _transform(color_space, _working_space())[1]


def is_too_new(transform: str) -> bool:
    """Whether only Blender's own library may be able to apply this CTF file."""
    version = re.search(r'<ProcessList[^>]* version="([\d.]+)"', transform[:1000])
    return version is not None and tuple(map(int, version[1].split("."))) > NEWEST_CTF_VERSION


def make_linear(pixels: NDArray[np.float32], color_space: str) -> None:
    """Converts straight RGBA in place. The space must have a `transform_text`."""
    _transform(color_space, _working_space())[0].getDefaultCPUProcessor().applyRGBA(pixels)
