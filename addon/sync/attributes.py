"""The attributes of geometry that its materials ask for, in Blender's own domains."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import bpy
import numpy as np
from numpy.typing import DTypeLike, NDArray

from .. import binding as kiln
from . import color
from .names import find_named, name_of, value_of
from .standard_names import is_hidden

Geometry: TypeAlias = bpy.types.Mesh | bpy.types.Curves | bpy.types.PointCloud

_DOMAINS = {"CORNER": kiln.Domain.CORNER, "FACE": kiln.Domain.FACE, "CURVE": kiln.Domain.FACE}
_LAYOUTS: dict[str, tuple[str, DTypeLike, int]] = {
    "FLOAT": ("value", np.float32, 1),
    "INT": ("value", np.int32, 1),
    "INT8": ("value", np.int32, 1),
    "BOOLEAN": ("value", np.bool_, 1),
    "FLOAT2": ("vector", np.float32, 2),
    "INT16_2D": ("value", np.int32, 2),
    "INT32_2D": ("value", np.int32, 2),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
    "FLOAT4": ("vector", np.float32, 4),
    "FLOAT_COLOR": ("color", np.float32, 4),
    "BYTE_COLOR": ("color", np.float32, 4),
    "QUATERNION": ("value", np.float32, 4),
}


@dataclass(frozen=True)
class Wanted:
    names: frozenset[str] = frozenset()
    roles: frozenset[kiln.Role] = frozenset()
    for_volume: bool = False
    for_displacement: bool = False

    @staticmethod
    def by(materials: Iterable[kiln.Needs]) -> "Wanted":
        wanted = Wanted()
        for needs in materials:
            roles = {
                kiln.Role.DEFAULT_UV: needs.default_uv,
                kiln.Role.DEFAULT_COLOR: needs.default_color,
                kiln.Role.GENERATED: needs.generated,
            }
            used = frozenset(role for role, is_used in roles.items() if is_used)
            wanted |= Wanted(needs.attributes, used, needs.volume, needs.displaces)
        return wanted

    def __or__(self, other: "Wanted") -> "Wanted":
        return Wanted(
            self.names | other.names,
            self.roles | other.roles,
            self.for_volume or other.for_volume,
            self.for_displacement or other.for_displacement,
        )

    def covers(self, other: "Wanted") -> bool:
        return self | other == self


def read(collection: Any, name: str, dtype: DTypeLike, width: int = 1) -> NDArray:
    """`dtype` must be exactly the property's type, sign included, or Blender is 20 times slower."""
    values = np.empty(len(collection) * width, dtype)
    collection.foreach_get(name, values)
    return values


def texture_space(mesh: bpy.types.Mesh) -> tuple[NDArray, NDArray]:
    """The scale and the offset that make a position a generated coordinate."""
    size = np.array(mesh.texspace_size, np.float32)
    scale = np.divide(0.5, size, out=np.zeros_like(size), where=size != 0)
    return scale, 0.5 - np.array(mesh.texspace_location, np.float32) * scale


def read_edges(mesh: bpy.types.Mesh) -> NDArray:
    return read(mesh.attributes[".edge_verts"].data, "value", np.int32, 2)


def stored_values(data: Geometry, name: str) -> NDArray | None:
    """A row for each element. None if there is no such attribute of numbers."""
    found = find_named(data.attributes, name)
    if found is None or found.data_type not in _LAYOUTS:
        return None
    field, dtype, width = _LAYOUTS[found.data_type]
    if found.data_type == "BYTE_COLOR" and found.domain != "CORNER" and not color.is_rec709():
        # Only on corners does Cycles bring bytes to the working space, as `color` does.
        values = read(found.data, "color_srgb", dtype, width).reshape(-1, width)
        values[:, :3] = color.decode_srgb(values[:, :3])
        return values
    return read(found.data, field, dtype, width).reshape(-1, width)


def _moved_to_points(data: Geometry, domain: str, values: NDArray) -> NDArray:
    """Each point gets the mean of the elements that it belongs to."""
    if domain == "POINT":
        return values
    if domain == "CURVE":
        return values.repeat(np.diff(read(data.curve_offset_data, "value", np.int32)), axis=0)
    if domain == "EDGE":
        points, values = read_edges(data), values.repeat(2, axis=0)
    else:
        points = read(data.attributes[".corner_vert"].data, "value", np.int32)
        if domain == "FACE":
            values = values.repeat(read(data.polygons, "loop_total", np.uint32), axis=0)
    sums = np.zeros((len(data.vertices), values.shape[1]), np.float32)
    np.add.at(sums, points, values)
    return sums / np.bincount(points, minlength=len(sums)).clip(1)[:, None]


def on_points(data: Geometry, name: str, width: int) -> NDArray | None:
    """Flat, from whichever domain has it. None unless it has this many components."""
    values = stored_values(data, name)
    if values is None or values.shape[1] != width:
        return None
    moved = _moved_to_points(data, data.attributes[name].domain, values)
    return moved.astype(np.float32, copy=False).ravel()


def velocities(data: Geometry) -> NDArray | None:
    """Flat. A mesh's may be of any type, which Blender turns into a vector."""
    values = stored_values(data, "velocity")
    if values is None or data.id_type != "MESH":
        return on_points(data, "velocity", 3)
    moved = _moved_to_points(data, data.attributes["velocity"].domain, values)
    width = moved.shape[1]
    vectors = moved.repeat(3, axis=1) if width == 1 else np.pad(moved, ((0, 0), (0, 1)))[:, :3]
    return vectors.astype(np.float32).ravel()


def stored_attribute(
    data: Geometry, name: str, role: kiln.Role, for_volume: bool = False
) -> kiln.Attribute | None:
    found = find_named(data.attributes, name)
    if found is None or (role == kiln.Role.NONE and is_hidden(data, name)):
        return None
    # Of a mesh's attributes, its volume sees those that Blender keeps as one value.
    is_whole = for_volume and getattr(found, "storage_type", "") == "SINGLE"
    stored_on, values = found.domain, stored_values(data, name)
    if values is None:
        return None
    if is_whole:
        return kiln.Attribute(
            name=name,
            role=role,
            domain=kiln.Domain.WHOLE,
            components=values.shape[1],
            values=values[:1],
        )
    if stored_on == "EDGE":
        values = _moved_to_points(data, stored_on, values)
    domain, width = _DOMAINS.get(stored_on, kiln.Domain.POINT), values.shape[1]
    return kiln.Attribute(name=name, role=role, domain=domain, components=width, values=values)


def _vertex_group(mesh: bpy.types.Mesh, group: bpy.types.VertexGroup) -> kiln.Attribute:
    index = group.index  # Blender has no bulk access to weights.
    weights = [sum(g.weight for g in v.groups if g.group == index) for v in mesh.vertices]
    return kiln.Attribute(name=name_of(group), values=weights)


def read_attributes(
    mesh: bpy.types.Mesh, groups: bpy.types.bpy_prop_collection | None, wanted: Wanted
) -> Iterator[kiln.Attribute]:
    """One that the mesh lacks is left out, and reads as zero, as in Cycles."""
    roles = dict.fromkeys(sorted(wanted.names), kiln.Role.NONE)
    if kiln.Role.DEFAULT_UV in wanted.roles:
        roles |= {name_of(uv): kiln.Role.DEFAULT_UV for uv in mesh.uv_layers if uv.active_render}
    if kiln.Role.DEFAULT_COLOR in wanted.roles and (
        default := value_of(mesh.attributes, "default_color_name")
    ):
        roles[default] = kiln.Role.DEFAULT_COLOR
    for name, role in roles.items():
        if attribute := stored_attribute(mesh, name, role, wanted.for_volume):
            yield attribute
        elif groups and (group := find_named(groups, name)) and not is_hidden(mesh, name):
            yield _vertex_group(mesh, group)
