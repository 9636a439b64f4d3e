"""Reads evaluated meshes in bulk, and keeps one copy of each however many objects show it."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

import bpy
import numpy as np

from .. import binding as kiln
from .attributes import Wanted, read, read_attributes
from .common import Target


def _add_normals(item: kiln.Mesh, mesh: bpy.types.Mesh) -> None:
    domain = mesh.normals_domain
    if domain == "POINT":
        item.normal_domain = kiln.Domain.POINT
        item.normals = read(mesh.vertex_normals, "vector", np.float32, 3)
    elif domain == "CORNER":  # Costly: Blender computes these on request.
        item.normal_domain = kiln.Domain.CORNER
        item.normals = read(mesh.corner_normals, "vector", np.float32, 3)


def _add_generated(item: kiln.Mesh, mesh: bpy.types.Mesh, obj: bpy.types.Object) -> None:
    size = np.array(mesh.texspace_size, np.float32)
    scale = np.divide(0.5, size, out=np.zeros_like(size), where=size != 0)
    offset = 0.5 - np.array(mesh.texspace_location, np.float32) * scale
    item.generated_scale, item.generated_offset = scale.tolist(), offset.tolist()
    original = obj.original
    if original.modifiers or original.parent or getattr(original.data, "shape_keys", None):
        undeformed = read(mesh.vertices, "undeformed_co", np.float32, 3)
        if not np.array_equal(undeformed, item.positions):
            values = undeformed.reshape(-1, 3) * scale + offset
            generated = kiln.Attribute(role=kiln.Role.GENERATED, components=3, values=values)
            item.attributes = [*item.attributes, generated]


def _read_mesh(mesh: bpy.types.Mesh | None, obj: bpy.types.Object, wanted: Wanted) -> kiln.Mesh:
    if mesh is None or not mesh.polygons:
        return kiln.Mesh(name=obj.name)
    attributes = mesh.attributes
    item = kiln.Mesh(
        name=obj.name,
        positions=read(attributes["position"].data, "vector", np.float32, 3),
        corner_vertices=read(attributes[".corner_vert"].data, "value", np.int32),
        triangle_corners=read(mesh.loop_triangles, "loops", np.uint32, 3),
        triangle_faces=read(mesh.loop_triangle_polygons, "value", np.int32),
        face_count=len(mesh.polygons),
        attributes=list(read_attributes(mesh, obj, wanted)),
    )
    slots = attributes.get("material_index")
    if slots and slots.domain == "FACE" and slots.data_type == "INT":
        item.face_slots = read(slots.data, "value", np.int32).clip(0)
    _add_normals(item, mesh)
    if kiln.Role.GENERATED in wanted.roles:
        _add_generated(item, mesh, obj)
    return item


def read_mesh(mesh: bpy.types.Mesh, obj: bpy.types.Object, wanted: Wanted) -> kiln.Mesh:
    if not mesh.is_editmode or obj.type != "MESH":
        return _read_mesh(mesh, obj, wanted)
    try:  # In Edit Mode the object's data is only a wrapper.
        return _read_mesh(obj.to_mesh(), obj, wanted)
    finally:
        obj.to_mesh_clear()


@dataclass(frozen=True)
class _Record:
    id: int
    wanted: Wanted


class MeshSync:
    """Meshes by address, which says nothing about contents once Blender has evaluated again."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._new_ids = itertools.count(1)
        self._records: dict[int, _Record] = {}

    def require(
        self, mesh: bpy.types.Mesh, obj: bpy.types.Object, wanted: Wanted, unchanged: bool
    ) -> int:
        address = mesh.as_pointer()
        record = self._records.get(address)
        if record is None or not unchanged or not record.wanted.covers(wanted):
            if record:  # Objects that this sync does not visit may share it.
                wanted |= record.wanted
            record = _Record(record.id if record else next(self._new_ids), wanted)
            self._target.edit().set_mesh(record.id, read_mesh(mesh, obj, wanted))
            self._records[address] = record
            self._target.on_bulk()
        return record.id

    def keep_only(self, addresses: Iterable[int]) -> None:
        for address in self._records.keys() - addresses:
            self._target.edit().remove_mesh(self._records.pop(address).id)
