"""The attribute names that mean something of Cycles' own, by version and kind of geometry."""

import bpy

from .common import BLENDER_VERSION

_COMPUTED = {
    "MESH": {"N", "generated", "pointiness", "random_per_island"},
    "CURVES": {"N", "curve_intercept", "curve_length", "curve_random"},
    "POINTCLOUD": {"point_random"},
}
_GRIDS = {"density", "color", "flame", "heat", "temperature"}
_GRIDS |= {"velocity", "velocity_x", "velocity_y", "velocity_z"}
_INNER = {"generated_transform", "undeformed", "undisplaced", "particle", "shadow_transparency"}
_INNER |= {"ptex_face_id", "ptex_uv", "motion_P", "motion_N", "tangent_sign"}
_ALL = _GRIDS.union(_INNER, *_COMPUTED.values())
_ALL |= {"undisplaced_N"} if BLENDER_VERSION >= 405 else set()
_ALL |= {"undisplaced_tangent", "undisplaced_tangent_sign"} if BLENDER_VERSION >= 500 else set()

HAS_P = BLENDER_VERSION >= 502  # The position, which then took a curve's radius in.
HAS_NG = BLENDER_VERSION < 404  # The normal of a face.
_ALL |= {"Ng"} if HAS_NG else set()

# What follows a UV map's name in those of its tangents.
_OF_UV_MAPS = {"tangent"} if BLENDER_VERSION < 404 else set()
_OF_UV_MAPS |= {"undisplaced_tangent"} if BLENDER_VERSION == 405 else set()
_OF_UV_MAPS |= {"tangent_sign"} if BLENDER_VERSION >= 500 else set()


def is_hidden(data: bpy.types.ID, name: str) -> bool:
    """Whether shaders cannot read an attribute that is stored under this name."""
    if name in _COMPUTED[data.id_type] or (BLENDER_VERSION < 503 and name in _ALL):
        return True
    if name == "radius" and data.id_type == "POINTCLOUD":
        return BLENDER_VERSION != 501
    if data.id_type != "MESH":
        return HAS_P and name in {"P", "radius"}
    uv_map, _, last = name.rpartition(".")
    return (BLENDER_VERSION == 502 and name == "P") or (
        last in _OF_UV_MAPS and uv_map in data.uv_layers
    )
