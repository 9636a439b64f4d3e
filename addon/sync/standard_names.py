"""The attribute names that mean something of Cycles' own, by version and kind of geometry."""

import bpy

from ..behaviours import blender_has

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
_ALL |= {"undisplaced_N"} if blender_has("UndisplacedNormalAttribute") else set()
if blender_has("UndisplacedTangentAttributes"):
    _ALL |= {"undisplaced_tangent", "undisplaced_tangent_sign"}
_ALL |= {"Ng"} if blender_has("FaceNormalAttribute") else set()

# What follows a UV map's name in those of its tangents.
_OF_UV_MAPS = {"tangent"} if blender_has("UvTangentHidesStored") else set()
_OF_UV_MAPS |= {"undisplaced_tangent"} if blender_has("UndisplacedUvTangentHidesStored") else set()
_OF_UV_MAPS |= {"tangent_sign"} if blender_has("TangentSignAttribute") else set()


def is_hidden(data: bpy.types.ID, name: str) -> bool:
    """Whether shaders cannot read an attribute that is stored under this name."""
    if name in (_COMPUTED[data.id_type] if blender_has("StoredAttributesFirst") else _ALL):
        return True
    if name == "radius" and data.id_type == "POINTCLOUD":
        return not blender_has("PointRadiusAttribute")
    if data.id_type != "MESH":
        return blender_has("PositionAttribute") and name in {"P", "radius"}
    uv_map, _, last = name.rpartition(".")
    return (blender_has("MeshPositionHidesStored") and name == "P") or (
        last in _OF_UV_MAPS and uv_map in data.uv_layers
    )
