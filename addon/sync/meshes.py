"""Reads evaluated geometry in bulk, and keeps one copy however many objects show it."""

import itertools
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import binding as kiln
from ..behaviours import blender_has
from .attributes import Geometry, Wanted, read, read_attributes, read_edges, texture_space
from .common import Target
from .curves import CurveStyle, read_curves, read_points
from .mesh_digest import digest_of
from .names import name_of
from .normals import add_cage_normals, add_normals, flat_face_marks, normal_attributes
from .particle_hair import ParticleHair, read_particle_hair
from .placements import Placement
from .smoke import SmokeDomain, read_smoke
from .subdivision import Dicing, cage_of
from .volumes import Bounds, read_volume

_STRANDS = (bpy.types.Curves, ParticleHair)
_MESH = bpy.types.Mesh  # Looking a type up takes longer than reading a property.
_FROM_EDGES = frozenset({"pointiness", "random_per_island"})


def _add_generated(item: kiln.Mesh, mesh: bpy.types.Mesh, obj: bpy.types.Object) -> None:
    scale, offset = texture_space(mesh)
    item.generated_scale, item.generated_offset = scale.tolist(), offset.tolist()
    original = obj.original
    if original.modifiers or original.parent or getattr(original.data, "shape_keys", None):
        undeformed = read(mesh.vertices, "undeformed_co", np.float32, 3)
        if not np.array_equal(undeformed, item.positions):
            values = undeformed.reshape(-1, 3) * scale + offset
            generated = kiln.Attribute(role=kiln.Role.GENERATED, components=3, values=values)
            item.attributes = [*item.attributes, generated]


def _small_face_starts(faces: bpy.types.bpy_prop_collection, corner_count: int) -> NDArray | None:
    """None unless each face has three or four corners."""
    face_count = len(faces)
    if corner_count > 4 * face_count:
        return None
    bounds = np.empty(face_count + 1, np.uint32)
    starts, bounds[-1] = bounds[:-1], corner_count
    faces.foreach_get("loop_start", starts)
    return None if np.count_nonzero((bounds[1:] - starts - 3) >> 1) else starts


def _add_faces(item: kiln.Mesh, mesh: bpy.types.Mesh, needs_triangles: bool) -> None:
    """Kiln splits quads faster than Blender hands over its triangles."""
    if not needs_triangles:
        item.face_starts = _small_face_starts(mesh.polygons, np.size(item.corner_vertices))
    if item.face_starts is None:
        item.triangle_corners = read(mesh.loop_triangles, "loops", np.uint32, 3)
        item.triangle_faces = read(mesh.loop_triangle_polygons, "value", np.int32)


def _add_wanted(
    item: kiln.Mesh, mesh: bpy.types.Mesh, obj: bpy.types.Object, wanted: Wanted, is_cage: bool
) -> None:
    has_groups = is_cage or obj.data == mesh or obj.mode == "EDIT"
    stored = read_attributes(mesh, obj.vertex_groups if has_groups else None, wanted)
    item.attributes = [*stored, *normal_attributes(mesh, wanted)]
    wants_position = "P" in wanted.names and blender_has("PositionAttribute")
    if wants_position and all(each.name != "P" for each in item.attributes):
        item.attributes.append(kiln.Attribute(name="P", components=3, values=item.positions))
    if wanted.names & _FROM_EDGES:
        item.edges = read_edges(mesh)
    if kiln.Role.GENERATED in wanted.roles:
        _add_generated(item, mesh, obj)


def _read_mesh(
    mesh: bpy.types.Mesh | None,
    obj: bpy.types.Object,
    wanted: Wanted,
    dicing: Dicing | None,
    derives_normals: bool = False,
) -> kiln.Mesh:
    if mesh is None or not (face_count := len(mesh.polygons)):
        return kiln.Mesh(name=name_of(obj))
    attributes = mesh.attributes
    item = kiln.Mesh(
        name=name_of(obj),
        positions=read(attributes["position"].data, "vector", np.float32, 3),
        corner_vertices=read(attributes[".corner_vert"].data, "value", np.int32),
        face_count=face_count,
    )
    # A velocity's normals are made of the triangles.
    _add_faces(item, mesh, needs_triangles="velocity" in attributes)
    slots = "material_index" in attributes and attributes["material_index"]
    if slots and slots.domain == "FACE" and slots.data_type == "INT":
        item.face_slots = read(slots.data, "value", np.int32).clip(0)
    if dicing:
        add_cage_normals(item, mesh, dicing.curved)
    else:
        add_normals(item, mesh, derives_normals)
    if wanted.names or wanted.roles:
        _add_wanted(item, mesh, obj, wanted, bool(dicing and dicing.skips_modifier))
    if dicing:
        dicing.apply(item, mesh)
    elif wanted.for_displacement:
        item.attributes = [*item.attributes, *flat_face_marks(mesh, wanted)]
    return item


def _read_edited_mesh(obj: bpy.types.Object, wanted: Wanted, dicing: Dicing | None) -> kiln.Mesh:
    try:  # In Edit Mode the object's data is only a wrapper.
        return _read_mesh(obj.to_mesh(), obj, wanted, dicing)
    finally:
        obj.to_mesh_clear()


def read_geometry(
    data: Geometry | ParticleHair | SmokeDomain,
    obj: bpy.types.Object,
    wanted: Wanted,
    style: CurveStyle,
    dicing: Dicing | None,
    bounds: Bounds | None = None,
    derives_normals: bool = False,
) -> kiln.Mesh:
    if isinstance(data, _MESH):
        if dicing and dicing.skips_modifier:
            with cage_of(obj) as cage:
                return _read_mesh(cage, obj, wanted, dicing)
        if data.is_editmode and obj.type == "MESH":
            return _read_edited_mesh(obj, wanted, dicing)
        return _read_mesh(data, obj, wanted, dicing, derives_normals)
    if isinstance(data, ParticleHair):
        return read_particle_hair(data, wanted, style)
    if isinstance(data, bpy.types.Curves):
        return read_curves(data, name_of(obj), wanted, style)
    if isinstance(data, bpy.types.PointCloud):
        return read_points(data, name_of(obj), wanted)
    if isinstance(data, SmokeDomain):
        return read_smoke(data, obj, wanted)
    if isinstance(data, bpy.types.Volume):
        return read_volume(data, obj, wanted, bounds)
    return kiln.Mesh(name=name_of(obj))  # At another time an instance can be anything.


@dataclass(slots=True)
class _Record:
    id: int
    name: str
    wanted: Wanted
    detail: CurveStyle | Dicing | None
    derives_normals: bool


class MeshSync:
    """Meshes by address, which says nothing about contents once Blender has evaluated again."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._new_ids = itertools.count(1)
        self._records: dict[int, _Record] = {}
        self._doubted: dict[str, deque[int]] = {}  # Ids by name, in the order of their export.
        self._digests: dict[int, bytes | None] = {}
        self.compares = False  # A mesh that is read again is then sent only if it differs.
        self.kept: dict[int, kiln.Mesh] | None = None  # By id, while their motion is yet to come.

    def __contains__(self, address: int) -> bool:
        return address in self._records

    def require(
        self, first: Placement, wanted: Wanted, style: CurveStyle, unchanged: bool, is_final: bool
    ) -> int:
        """In a final render the mesh is just what a new export would give, as checkpoints need."""
        data: Geometry | ParticleHair | SmokeDomain = first.data
        address, name, derives = data.as_pointer(), first.item.name, first.has_plain_normals
        detail = style if isinstance(data, _STRANDS) else first.dicing
        record = self._records.get(address)
        if record and not is_final:  # Objects that this sync does not visit may share it.
            wanted, name = wanted | record.wanted, record.name
        needed = _Record(record.id if record else self._id_for(name), name, wanted, detail, derives)
        if record is None or not unchanged or record != needed:
            item = read_geometry(
                data, first.source, wanted, style, first.dicing, first.bounds, derives
            )
            record = needed
            if self.kept is not None:
                self.kept[record.id] = item
            self._records[address] = record
            digest = digest_of(item) if self.compares else None
            if digest is None or digest != self._digests.get(record.id):
                self.set(record.id, item, digest)
        return record.id

    def set(self, mesh_id: int, item: kiln.Mesh, digest: bytes | None = None) -> None:
        self._target.edit().set_mesh(mesh_id, item)
        self._digests[mesh_id] = digest

    def doubt(self) -> None:
        """For when addresses no longer hold: each mesh is read again, and known by its name."""
        for record in sorted(self._records.values(), key=lambda it: it.id):
            self._doubted.setdefault(record.name, deque()).append(record.id)
        self._records = {}

    def keep_only(self, addresses: Iterable[int]) -> None:
        unused = [self._records.pop(address).id for address in self._records.keys() - addresses]
        for mesh_id in itertools.chain(unused, *self._doubted.values()):
            self._target.edit().remove_mesh(mesh_id)
            self._digests.pop(mesh_id, None)
        self._doubted = {}

    def _id_for(self, name: str) -> int:
        earlier = self._doubted.get(name)
        return earlier.popleft() if earlier else next(self._new_ids)
