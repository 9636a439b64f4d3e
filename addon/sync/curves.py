"""Reads Curves objects and point clouds in bulk."""

import ctypes
from dataclasses import dataclass
from typing import Self

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import binding as kiln
from ..behaviours import blender_has
from .attributes import Wanted, on_points, read, stored_attribute
from .names import name_of
from .splats import are_splats, with_splat_attributes

_SHAPES = {
    "RIBBONS": kiln.Shape.RIBBONS,
    "THICK": kiln.Shape.ROUND_CURVES,
    "THICK_LINEAR": kiln.Shape.ROUND_LINES,
}
_POLY = 1  # A curve's type.
# Cycles' own, for data without a radius.
CURVE_RADIUS = 0.005
POINT_RADIUS = 0.01


@dataclass(frozen=True)
class CurveStyle:
    """What the scene decides for all its curves."""

    shape: kiln.Shape
    pieces: int

    @classmethod
    def of(cls, scene: bpy.types.Scene) -> Self:
        settings = scene.cycles_curves
        return cls(_SHAPES[settings.shape], 1 << min(settings.subdivisions, 4))


def _radii(data: bpy.types.Curves | bpy.types.PointCloud, default: float) -> NDArray:
    found = on_points(data, "radius", 1)
    return np.full(len(data.points), default, np.float32) if found is None else found


def _attributes(
    data: bpy.types.Curves | bpy.types.PointCloud, wanted: Wanted
) -> list[kiln.Attribute]:
    roles = dict.fromkeys(sorted(wanted.names), kiln.Role.NONE)
    if kiln.Role.DEFAULT_UV in wanted.roles:  # Cycles takes the first that could be one.
        maps = [
            name_of(a) for a in data.attributes if (a.data_type, a.domain) == ("FLOAT2", "CURVE")
        ]
        roles |= dict.fromkeys(maps[:1], kiln.Role.DEFAULT_UV)
    return [found for name, role in roles.items() if (found := stored_attribute(data, name, role))]


def _normals(curves: bpy.types.Curves) -> NDArray:
    """Blender computes them into an array that lives only as long as an iterator over it does.
    `foreach_get` ends its iterator first, and then reads the freed array."""
    iterator = iter(curves.normals)
    size = len(curves.points) * 3 * ctypes.sizeof(ctypes.c_float)
    return np.frombuffer(ctypes.string_at(next(iterator).as_pointer(), size), np.float32)


def read_curves(
    curves: bpy.types.Curves, name: str, wanted: Wanted, style: CurveStyle
) -> kiln.Mesh:
    if not curves.points:
        return kiln.Mesh(name=name)
    attributes = _attributes(curves, wanted)
    if "N" in wanted.names:  # It turns an elliptic hair.
        attributes.append(kiln.Attribute(name="N", components=3, values=_normals(curves)))
    kinds = curves.attributes.get("curve_type")
    is_straight = blender_has("PolyCurvesAreLinear") and kinds and kinds.data[0].value == _POLY
    return kiln.Mesh(
        name=name,
        shape=kiln.Shape.ROUND_LINES if is_straight else style.shape,
        curve_pieces=style.pieces,
        positions=read(curves.attributes["position"].data, "vector", np.float32, 3),
        radii=_radii(curves, CURVE_RADIUS),
        curve_starts=read(curves.curve_offset_data, "value", np.int32)[:-1],
        attributes=attributes,
    )


def read_points(cloud: bpy.types.PointCloud, name: str, wanted: Wanted) -> kiln.Mesh:
    if not cloud.points:
        return kiln.Mesh(name=name)
    splats = are_splats(cloud)
    return kiln.Mesh(
        name=name,
        shape=kiln.Shape.POINTS,
        positions=read(cloud.attributes["position"].data, "vector", np.float32, 3),
        radii=np.ones(len(cloud.points), np.float32) if splats else _radii(cloud, POINT_RADIUS),
        attributes=_attributes(cloud, with_splat_attributes(wanted) if splats else wanted),
        splats=splats,
    )
