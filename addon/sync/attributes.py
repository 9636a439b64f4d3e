"""The attributes of a mesh that its materials ask for, in Blender's own domains."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from numpy.typing import DTypeLike, NDArray

from .. import binding as kiln

_DOMAINS = {"POINT": kiln.Domain.POINT, "CORNER": kiln.Domain.CORNER, "FACE": kiln.Domain.FACE}
_LAYOUTS: dict[str, tuple[str, DTypeLike, int]] = {
    "FLOAT": ("value", np.float32, 1),
    "INT": ("value", np.int32, 1),
    "INT8": ("value", np.int32, 1),
    "BOOLEAN": ("value", np.bool_, 1),
    "FLOAT2": ("vector", np.float32, 2),
    "INT32_2D": ("value", np.int32, 2),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
    "FLOAT_COLOR": ("color", np.float32, 4),
    "BYTE_COLOR": ("color", np.float32, 4),
    "QUATERNION": ("value", np.float32, 4),
}


@dataclass(frozen=True)
class Wanted:
    names: frozenset[str] = frozenset()
    roles: frozenset[kiln.Role] = frozenset()

    @staticmethod
    def by(materials: Iterable[kiln.Needs]) -> "Wanted":
        wanted = Wanted()
        for needs in materials:
            roles = {
                kiln.Role.DEFAULT_UV: needs.default_uv,
                kiln.Role.DEFAULT_COLOR: needs.default_color,
                kiln.Role.GENERATED: needs.generated,
            }
            wanted |= Wanted(needs.attributes, frozenset(r for r, used in roles.items() if used))
        return wanted

    def __or__(self, other: "Wanted") -> "Wanted":
        return Wanted(self.names | other.names, self.roles | other.roles)

    def covers(self, other: "Wanted") -> bool:
        return self.names >= other.names and self.roles >= other.roles


def read(collection: Any, name: str, dtype: DTypeLike, width: int = 1) -> NDArray:
    """`dtype` must be exactly the property's type, sign included, or Blender is 20 times slower."""
    values = np.empty(len(collection) * width, dtype)
    collection.foreach_get(name, values)
    return values


def _averaged_on_points(mesh: bpy.types.Mesh, edge_values: NDArray, width: int) -> NDArray:
    ends = read(mesh.attributes[".edge_verts"].data, "value", np.int32, 2)
    sums = np.zeros((len(mesh.vertices), width), np.float32)
    np.add.at(sums, ends, edge_values.reshape(-1, width).repeat(2, axis=0))
    return sums / np.bincount(ends, minlength=len(sums)).clip(1)[:, None]


def _stored(mesh: bpy.types.Mesh, name: str, role: kiln.Role) -> kiln.Attribute | None:
    found = mesh.attributes.get(name)
    if found is None or found.data_type not in _LAYOUTS:
        return None
    field, dtype, width = _LAYOUTS[found.data_type]
    values = read(found.data, field, dtype, width)
    if found.domain == "EDGE":
        values = _averaged_on_points(mesh, values, width)
    domain = _DOMAINS.get(found.domain, kiln.Domain.POINT)
    return kiln.Attribute(name=name, role=role, domain=domain, components=width, values=values)


def _vertex_group(mesh: bpy.types.Mesh, group: bpy.types.VertexGroup) -> kiln.Attribute:
    index = group.index  # Blender has no bulk access to weights.
    weights = [sum(g.weight for g in v.groups if g.group == index) for v in mesh.vertices]
    return kiln.Attribute(name=group.name, values=weights)


def read_attributes(
    mesh: bpy.types.Mesh, obj: bpy.types.Object, wanted: Wanted
) -> Iterator[kiln.Attribute]:
    """One that the mesh lacks is left out, and reads as zero, as in Cycles."""
    roles = dict.fromkeys(sorted(wanted.names), kiln.Role.NONE)
    if kiln.Role.DEFAULT_UV in wanted.roles:
        roles |= {uv.name: kiln.Role.DEFAULT_UV for uv in mesh.uv_layers if uv.active_render}
    if kiln.Role.DEFAULT_COLOR in wanted.roles and mesh.attributes.default_color_name:
        roles[mesh.attributes.default_color_name] = kiln.Role.DEFAULT_COLOR
    for name, role in roles.items():
        if attribute := _stored(mesh, name, role):
            yield attribute
        elif (obj.data == mesh or obj.mode == "EDIT") and (group := obj.vertex_groups.get(name)):
            yield _vertex_group(mesh, group)
