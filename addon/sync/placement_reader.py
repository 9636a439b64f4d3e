"""Describes one object, or one prototype of instances, as a placement."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import bpy
from mathutils import Matrix

from .. import binding as kiln
from ..jobs import uses_checkpoints
from .common import packed_rows, uid
from .culling import culling_frustum, culling_of
from .linking import Linking
from .names import exact_name
from .particle_hair import ParticleHair, hair_modifiers
from .passes import asset_name
from .placements import Placement
from .settings import frame_samples
from .smoke import SmokeDomain
from .subdivision import dicing_of
from .unsupported import ObjectChecks, Placed
from .visibility import View
from .volumes import bounds_of, has_volume

# Plain numbers in the order of kiln.Ray: arithmetic on flags is ten times slower.
_CAMERA = 1
_NO_RAYCAST = 64  # The one bit that hides.
_OBJECT_PROPERTIES = bpy.types.Object.bl_rna.properties
_HAS_RAYCAST = "visible_raycast" in _OBJECT_PROPERTIES
_HAS_TERMINATOR = "shadow_terminator_shading_offset" in _OBJECT_PROPERTIES


def _ray_visibility(obj: bpy.types.Object) -> int:
    return (
        obj.visible_camera
        | obj.visible_diffuse << 1
        | obj.visible_glossy << 2
        | obj.visible_transmission << 3
        | obj.visible_shadow << 4
        | obj.visible_volume_scatter << 5
        | (_HAS_RAYCAST and obj.visible_raycast) << 6
    )


class Inherited(NamedTuple):
    """All that an instancer passes on to its instances. An object has the same from itself."""

    visibility: int
    holdout: bool
    color: tuple[float, ...]
    shadow_catcher: bool
    light_group: str
    ao_distance: float
    receiver_set: int
    blocker_set: int


class Listed(NamedTuple):
    """An entry of Blender's list of objects and instances."""

    obj: bpy.types.Object
    source: bpy.types.Object
    matrix: Matrix
    show_self: bool
    show_particles: bool


class PlacementReader:
    def __init__(
        self,
        depsgraph: bpy.types.Depsgraph,
        view: View | None,
        linking: Linking,
        is_bake: bool = False,
    ) -> None:
        self._dices = not is_bake  # Its texels lie on the triangles that Blender has.
        self._linking = linking
        self._view = view
        self._scene = depsgraph.scene_eval
        layer = self._layer = depsgraph.view_layer_eval
        self._override = layer.material_override
        self._frustum = None if view else culling_frustum(self._scene)
        self._checks = ObjectChecks()
        # Checkpoints and parts of a frame recognise their scene by its objects, and those of
        # earlier releases have one for each instancer.
        is_recognised = not view and (uses_checkpoints(self._scene) or frame_samples(depsgraph))
        self._gathers_instancers = not is_recognised
        # In a window, sculpting leaves normals of its own, and drawing has computed the others.
        self._may_derive_normals = bpy.app.background and not is_recognised
        self._shown = {
            "MESH": layer.use_solid or is_bake,
            "CURVES": layer.use_strand,
            "POINTCLOUD": True,
            "VOLUME": layer.use_volumes,
            "LIGHT": view is None or view.shows_lights,
        }

    def single(
        self, obj: bpy.types.Object, show_self: bool = True, show_particles: bool = False
    ) -> Placement:
        matrix = obj.matrix_world
        listed = Listed(obj, obj, matrix, show_self, show_particles)
        placement = self.describe(listed, None, self.inherited(obj))
        placement.transforms += packed_rows(matrix)
        return placement

    def inherited(self, obj: bpy.types.Object) -> Inherited | None:
        """None if the viewport hides the object."""
        if self._view and not self._view.holds(obj):
            return None
        is_holdout = obj.holdout_get(view_layer=self._layer)
        visibility = _ray_visibility(obj)
        if not is_holdout and obj.indirect_only_get(view_layer=self._layer):
            visibility &= ~_CAMERA
        linking = self._linking
        return Inherited(
            visibility,
            is_holdout,
            obj.color[:],
            obj.is_shadow_catcher,
            obj.lightgroup,
            obj.cycles.ao_distance,
            linking.light.set_of(uid(obj)) if linking.is_used else 0,
            linking.shadow.set_of(uid(obj)) if linking.is_used else 0,
        )

    def likeness(self, instancer: bpy.types.Object, inherited: Inherited | None) -> Hashable:
        """Equal for instancers whose instances of a prototype differ only by their transforms."""
        is_plain = (
            self._gathers_instancers and instancer.type == "EMPTY" and not instancer.modifiers
        )
        if not is_plain or not instancer.matrix_world.determinant():  # That may flatten a lamp.
            return instancer
        cycles = instancer.cycles
        return inherited, cycles.use_motion_blur, cycles.motion_steps, cycles.use_deform_motion

    def describe(
        self, listed: Listed, instancer: bpy.types.Object | None, inherited: Inherited | None
    ) -> Placement:
        """An instance's `obj` is a temporary with its instancer's colour and visibility, or, once
        Python has seen the source, the source itself. So those are read from the instancer. Its
        `cycles` is never touched: Blender would leak it, and log an "Error" when it quits."""
        obj, source, matrix, show_self, show_particles = listed
        item, kind = kiln.Object(name=exact_name(source)), obj.type
        placement = Placement(source, instancer, item, [])
        if inherited is None or (self._view and not self._view.shows_type(kind)):
            return placement
        visibility = inherited.visibility
        if instancer:
            visibility &= _ray_visibility(obj)
        if not visibility:
            return placement
        has_modifiers = bool(source.modifiers)
        smoke = None
        if has_modifiers and kind == "MESH" and obj.data == source.data:
            smoke = SmokeDomain.of(source, is_final=not self._view)
            kind = "VOLUME" if smoke else kind
        placed = Placed(obj, source, self._scene, kind if show_self else "", matrix)
        placement.warnings = self._checks.of(placed, has_modifiers)
        # Text, curves and metaballs come twice, and only their second coming is a mesh.
        if show_self and self._shown.get(kind):
            placement.data = obj.data
            if kind != "LIGHT":
                placement.materials = self._materials_of(obj)
            if kind == "VOLUME":
                looks = [look for look in placement.materials if not look or has_volume(look)]
                is_shown = any(looks[:1]) if smoke else looks or not placement.materials
                placement.data = (smoke or obj.data) if is_shown else None
                placement.materials = looks[:1] or [None]
                placement.bounds = None if obj.data == source.data else bounds_of(obj)
            elif kind == "MESH" and has_modifiers:
                if self._dices:
                    placement.dicing = dicing_of(obj, source, self._scene, not self._view)
            elif kind == "MESH" and self._may_derive_normals:
                # Modifiers and metaballs may give a mesh normals that its faces do not.
                placement.has_plain_normals = instancer is None or source.type == "MESH"
        item.visibility, item.pass_index = visibility ^ _NO_RAYCAST, obj.pass_index
        self._set_options(item, source, inherited, is_instance=instancer is not None)
        if _HAS_TERMINATOR:
            item.terminator_shading_offset = obj.shadow_terminator_shading_offset
            item.terminator_geometry_offset = obj.shadow_terminator_geometry_offset
        else:
            item.terminator_shading_offset = source.cycles.shadow_terminator_offset
            item.terminator_geometry_offset = source.cycles.shadow_terminator_geometry_offset
        if self._frustum and kind != "LIGHT":
            placement.culling = culling_of(obj, source, self._scene, self._frustum)
        if show_particles and kind == "MESH" and obj.data == source.data:
            placement.hair = self._hair_of(placement)
        return placement

    def _set_options(
        self, item: kiln.Object, source: bpy.types.Object, inherited: Inherited, is_instance: bool
    ) -> None:
        """Its part in linking and compositing."""
        item.color, item.holdout = inherited.color, inherited.holdout
        item.shadow_catcher = (is_instance and source.is_shadow_catcher) or inherited.shadow_catcher
        item.light_group = (is_instance and source.lightgroup) or inherited.light_group
        item.ao_distance = (is_instance and source.cycles.ao_distance) or inherited.ao_distance
        cycles = source.cycles
        item.casts_caustics, item.receives_caustics = (
            cycles.is_caustics_caster,
            cycles.is_caustics_receiver,
        )
        if source.parent:
            item.asset_name = asset_name(source)
        if self._linking.is_used:
            light, shadow, own = self._linking.light, self._linking.shadow, uid(source)
            item.light_sets, item.shadow_sets = light.reached_by(own), shadow.reached_by(own)
            item.receiver_set = inherited.receiver_set or light.set_of(own)
            item.blocker_set = inherited.blocker_set or shadow.set_of(own)

    def _materials_of(self, obj: bpy.types.Object) -> list[bpy.types.Material | None]:
        return [self._override] if self._override else [s.material for s in obj.material_slots]

    def _hair_of(self, emitter: Placement) -> Placement | None:
        """It shares the lists in which its emitter's instances are gathered."""
        hair = ParticleHair(emitter.source, is_final=self._view is None)
        if not self._layer.use_strand or not hair_modifiers(hair.emitter, hair.is_final):
            return None
        item, materials = replace(emitter.item), self._materials_of(hair.emitter)
        return replace(emitter, item=item, warnings=[], data=hair, materials=materials, dicing=None)
