"""The only Python that compares versions of Blender. Other code asks for a named behaviour."""

import re
from pathlib import Path

import bpy

BLENDER_VERSION = bpy.app.version[0] * 100 + bpy.app.version[1]
NEWEST_BLENDER = (5, 3)  # The last release whose changes are in the table.

# The extension's zip has a copy of kernel/data/behaviours.def.
_TABLE = Path(__file__).with_name("behaviours.def").read_text(encoding="utf-8")
_ROWS = re.findall(r"^BEHAVIOUR\((\w+), (\d+), (\d+),", _TABLE, re.MULTILINE)
_PRESENT = {
    name: int(first) <= BLENDER_VERSION and (without == "0" or int(without) > BLENDER_VERSION)
    for name, first, without in _ROWS
}


def blender_has(behaviour: str) -> bool:
    """Raises KeyError for a name that is not in the table."""
    return _PRESENT[behaviour]


def is_blender_too_new() -> bool:
    return bpy.app.version[:2] > NEWEST_BLENDER


def takes_volume_steps(scene: "bpy.types.Scene") -> bool:
    return blender_has("VolumeSteps") or bool(scene.cycles.volume_biased)
