"""Keeps the scene's objects, and the meshes, lights and materials they use, equal to Blender's."""

import itertools
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import cast

import bpy
import numpy as np

from .. import binding as kiln
from .attributes import Wanted
from .common import Target, packed_rows
from .curves import CurveStyle
from .instancers import Instancers
from .lights import LightSync
from .materials import MaterialSync
from .meshes import MeshSync
from .motion import MotionReader, Shutter
from .object_attributes import PREFIXES, add_object_attributes
from .overlaps import with_overlapping_faces
from .placements import HAIR, Key, Placement, matrices
from .splats import DEFAULT_SPLAT, are_splats, default_splat
from .stopping import stoppable
from .timeline import begin
from .unsupported import Shaded, at_object, overlap_differences, shading_gaps
from .volumes import DEFAULT_VOLUME, default_volume


@dataclass(slots=True)
class _Record:
    id: int
    item: kiln.Object
    mesh_address: int


def _is_turned(placement: Placement) -> bool:
    """Whether a normal of any instance differs between its own space and the world."""
    axes = matrices(placement.transforms)[:, :, :3]
    slack = 1e-4 * abs(axes).max(axis=(1, 2), keepdims=True)
    return not (abs(axes - np.eye(3) * abs(axes[:, :1, :1])) <= slack).all()


class ObjectSync:
    def __init__(self, target: Target, materials: MaterialSync, meshes: MeshSync) -> None:
        self._target = target
        self._materials = materials
        self._meshes = meshes
        self._lights = LightSync(target, materials)
        self._new_ids = itertools.count(1)
        self._records: dict[Key, _Record] = {}
        self._seen: set[Key] = set()  # Also those with nothing to render.
        self.instancers = Instancers({})  # Only a viewport has any.
        self._found: dict[Key, Placement] = {}  # Only while their motion is yet to come.

    def is_listed(self, object_uid: int) -> bool:
        return (0, object_uid, 0) in self._seen

    def id_of(self, object_uid: int) -> int:
        record = self._records.get((0, object_uid, 0))
        return record.id if record else 0

    def replace_all(
        self, found: dict[Key, Placement], reshaped: Container[int], depsgraph: bpy.types.Depsgraph
    ) -> None:
        self._remove(self._seen - found.keys())
        self.update(found, reshaped, depsgraph)
        if depsgraph.mode == "RENDER":
            begin("Export: looking for overlapping faces")
            shutter = Shutter.of(depsgraph, is_animation=False)
            self._warn_of_overlaps(found.values(), bool(shutter and shutter.blurs))
        else:
            self.instancers = Instancers(found)
        self._found = {} if self._meshes.kept is None else found

    def update(
        self,
        found: dict[Key, Placement],
        reshaped: Container[int],
        depsgraph: bpy.types.Depsgraph,
        addresses_hold: bool = False,
    ) -> bool:
        """True if something fell unused.

        `reshaped` holds the uids of objects with new geometry. With `addresses_hold`, no mesh has
        changed or gone, so that an object that is new can share one that is known.
        """
        self._seen.update(found)
        meshes: dict[int, list[Key]] = defaultdict(list)
        let_go = False
        material_id = cache(lambda m: self._materials.require(m, depsgraph) if m else 0)
        begin("Export: materials, images and lights")
        light_type = bpy.types.Light  # Slow to look up.
        may_have_defaults = bpy.types.Volume, bpy.types.PointCloud
        # Materials come first, since they decide what is read of each mesh.
        looks = dict.fromkeys(m for each in found.values() if each.data for m in each.materials)
        self._materials.require_all(filter(None, looks), depsgraph)
        for key, placement in stoppable(found.items()):
            if isinstance(placement.data, light_type):
                placement.item.light = self._lights.require(placement.data, depsgraph)
            elif placement.data:
                placement.item.materials = tuple(map(material_id, placement.materials))
                if isinstance(placement.data, may_have_defaults) and not any(
                    placement.materials[:1]
                ):
                    self._give_default_material(placement)
                meshes[placement.data.as_pointer()].append(key)
            elif record := self._records.pop(key, None):
                self._target.edit().remove_object(record.id)
                let_go = True
        begin("Export: attributes and checks of objects")
        self._add_attributes(found.values(), depsgraph)
        self._add_shading_differences(found.values(), depsgraph)
        for key, placement in stoppable(found.items()):
            self._target.warn(key, placement.warnings)
            if placement.item.light:
                let_go |= self._set(key, placement, 0)
        begin("Export: geometry and objects")
        style = CurveStyle.of(depsgraph.scene_eval)
        shows_uv = depsgraph.view_layer.use_pass_uv or self._target.bake == kiln.BakeType.UV
        always = Wanted(roles=frozenset({kiln.Role.DEFAULT_UV} if shows_uv else ()))
        always |= Wanted.by(self._materials.needs_from_afar())
        is_final = depsgraph.mode == "RENDER"

        @cache
        def wanted_by(ids: Iterable[int]) -> Wanted:
            wanted = always | Wanted.by(self._materials.needs(i) for i in ids if i)
            is_still = self._meshes.kept is None  # Otherwise Cycles turns it into motion.
            return wanted if is_still else replace(wanted, names=wanted.names - {"velocity"})

        for address, keys in meshes.items():
            first = found[keys[0]]
            ids: tuple[int, ...] | frozenset[int] = tuple(first.item.materials)
            if len(keys) > 1:
                ids = frozenset(i for key in keys for i in found[key].item.materials)
            unchanged = addresses_hold or (
                address in self._meshes
                and any(self._still_shows(key, found[key], address, reshaped) for key in keys)
            )
            mesh_id = self._meshes.require(first, wanted_by(ids), style, unchanged, is_final)
            for key in keys:
                found[key].item.mesh = mesh_id
                let_go |= self._set(key, found[key], address)
                self._target.on_bulk()
        return let_go

    def move(self, moved: dict[int, bpy.types.Object]) -> None:
        """Moves objects, by uid, and the instances that they make."""
        changed: dict[Key, bytearray] = {}
        for object_uid, obj in moved.items():
            for key, chosen, transforms in self.instancers.follow(object_uid, obj):
                if record := self._records.get(key):
                    if key not in changed:
                        changed[key] = bytearray(cast("bytes", record.item.transforms))
                    matrices(changed[key])[chosen] = transforms
            for count in (0, HAIR):
                self._place((0, object_uid, count), packed_rows(obj.matrix_world))
        for key, packed in changed.items():
            self._place(key, bytes(packed))

    def hide(self, object_uids: Iterable[int]) -> None:
        """For objects that neither make instances nor are instanced."""
        self._remove([(0, object_uid, count) for object_uid in object_uids for count in (0, HAIR)])

    def keep_for_motion(self, keep: bool) -> None:
        self._meshes.kept, self._found = {} if keep else None, {}

    def motion_reader(self, shutter: Shutter, depsgraph: bpy.types.Depsgraph) -> MotionReader:
        """For what was last listed, which `keep_for_motion` must have come before."""
        reader = MotionReader(shutter, depsgraph, self._found, self._meshes.kept or {})
        self.keep_for_motion(False)
        return reader

    def add_motion(self, reader: MotionReader) -> None:
        for mesh_id, mesh in reader.deformed():
            self._meshes.set(mesh_id, mesh)
        for key, middle, steps in reader.moved():
            record = self._records[key]
            record.item = replace(record.item, transforms=middle, motion_transforms=steps)
            self._target.edit().set_object(record.id, record.item)

    def drop_unused(self) -> set[int]:
        """Removes the meshes and lights that no object shows. Returns the materials in use."""
        records = self._records.values()
        self._meshes.keep_only({record.mesh_address for record in records})
        self._lights.keep_only({record.item.light for record in records})
        return self._lights.material_ids().union(*{record.item.materials for record in records})

    def clear(self) -> None:
        self._remove(set(self._seen))

    def _give_default_material(self, placement: Placement) -> None:
        if isinstance(placement.data, bpy.types.Volume):
            material_id, material = DEFAULT_VOLUME, default_volume()
        elif are_splats(placement.data):
            material_id, material = DEFAULT_SPLAT, default_splat()
        else:
            return
        self._materials.set(material_id, material, {})
        placement.item.materials = (material_id,)

    def _add_attributes(
        self, placements: Iterable[Placement], depsgraph: bpy.types.Depsgraph
    ) -> None:
        materials = self._materials
        if not any(name.startswith(PREFIXES) for name in materials.attribute_names()):
            return

        @cache
        def names_of(*ids: int) -> list[str]:
            names = Wanted.by(materials.needs(i) for i in ids if i in materials).names
            return sorted(name for name in names if name.startswith(PREFIXES))

        wanted = {
            each: names
            for each in placements
            if (names := names_of(*each.item.materials, each.item.light))
        }
        add_object_attributes(wanted, depsgraph)

    def _add_shading_differences(
        self, placements: Iterable[Placement], depsgraph: bpy.types.Depsgraph
    ) -> None:
        scene = depsgraph.scene_eval
        layer = depsgraph.view_layer_eval if depsgraph.mode == "RENDER" else None
        reads_normals = "N" in self._materials.attribute_names()

        @cache
        def gaps_of(kind: str, ids: tuple[int, ...], *facts: bool) -> list[tuple[str, str]]:
            needs, graph = self._materials.needs, self._materials.graph
            return shading_gaps(
                Shaded(kind, needs(i), graph(i), scene, layer, *facts) for i in ids if i
            )

        for placement in placements:
            if ids := tuple(placement.item.materials):
                kind = getattr(placement.data, "id_type", "CURVES")
                is_turned = reads_normals and _is_turned(placement)
                is_diced = placement.dicing is not None
                if gaps := gaps_of(kind, ids, is_diced, placement.item.shadow_catcher, is_turned):
                    placement.warnings += at_object(placement.source, gaps)

    def _warn_of_overlaps(self, placements: Iterable[Placement], blurs: bool) -> None:
        @cache
        def has_surface(ids: tuple[int, ...]) -> bool:
            return not ids or any(not i or self._materials.needs(i).surface for i in ids)

        @cache
        def has_subsurface(ids: tuple[int, ...]) -> bool:
            return any(self._materials.needs(i).subsurface for i in ids if i)

        lit = (each for each in placements if has_surface(tuple(each.item.materials)))
        found = with_overlapping_faces(
            lit, lambda each: has_subsurface(tuple(each.item.materials)), blurs
        )
        self._target.warn("overlaps", (d for it in found for d in overlap_differences(it.source)))

    def _still_shows(
        self, key: Key, placement: Placement, address: int, reshaped: Container[int]
    ) -> bool:
        record = self._records.get(key)
        if record is None or record.mesh_address != address:
            return False
        instancers = placement.instances.crowd.uids if placement.instances else ()
        return key[1] not in reshaped and not any(each in reshaped for each in instancers)

    def _set(self, key: Key, placement: Placement, mesh_address: int) -> bool:
        item = placement.item
        item.transforms = bytes(placement.transforms)
        if instances := placement.instances:
            item.random_ids = np.asarray(instances.random_ids).astype(np.uint32).tobytes()
        old = self._records.get(key)
        if old and old.item == item:
            old.mesh_address = mesh_address
            return False
        record = _Record(old.id if old else next(self._new_ids), item, mesh_address)
        self._target.edit().set_object(record.id, item)
        self._records[key] = record
        uses = (item.mesh, item.light, item.materials)
        return old is not None and uses != (old.item.mesh, old.item.light, old.item.materials)

    def _place(self, key: Key, transforms: bytes) -> None:
        if (record := self._records.get(key)) and record.item.transforms != transforms:
            record.item = replace(record.item, transforms=transforms)
            self._target.edit().set_object(record.id, record.item)

    def _remove(self, keys: Iterable[Key]) -> None:
        for key in keys:
            self._seen.discard(key)
            self._target.warn(key)
            if record := self._records.pop(key, None):
                self._target.edit().remove_object(record.id)
