"""Blender's colour management, for Kiln's own OpenColorIO."""

import os
from functools import cache
from pathlib import Path

import bpy

_BUILT_IN = {"sRGB", "Linear Rec.709"}  # Kiln converts these by itself, and without loss.


@cache
def config_path() -> str:
    stock = Path(bpy.utils.system_resource("DATAFILES", path="colormanagement"), "config.ocio")
    return os.environ.get("BLENDER_OCIO") or os.environ.get("OCIO") or str(stock)


@cache
def transform_text(color_space: str) -> str:
    """The way to scene linear as a CTF file, since Kiln's library may be too old for the config.

    Without it Kiln looks the name up in the config, and warns if it cannot.
    """
    if color_space in _BUILT_IN:
        return ""
    if hasattr(bpy.utils, "expose_bundled_modules"):
        bpy.utils.expose_bundled_modules()
    try:
        import PyOpenColorIO as ocio  # type: ignore[import-not-found]
    except ImportError:  # Only official builds have it.
        return ""
    try:
        config = ocio.Config.CreateFromFile(config_path())
        processor = config.getProcessor(color_space, ocio.ROLE_SCENE_LINEAR)
        return processor.createGroupTransform().write("Color Transform Format", config)
    except (ocio.Exception, ocio.ExceptionMissingFile):
        return ""
