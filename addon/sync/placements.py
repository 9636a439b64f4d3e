"""Reads what stands where: Blender's objects, with like instances gathered into one placement."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import binding as kiln
from .attributes import Geometry
from .common import packed_rows, uid
from .culling import Culling, culling_frustum, culling_of
from .curves import CurveStyle
from .differences import Difference
from .linking import Linking
from .names import exact_name
from .object_options import set_object_options
from .particle_hair import ParticleHair, hair_modifiers
from .stopping import all_instances
from .subdivision import Dicing, dicing_of
from .unsupported import object_differences
from .volumes import Bounds, bounds_of, has_volume

# The instancer's uid or 0, the object's uid, and a count that tells its geometries apart.
Key = tuple[int, int, int]
HAIR = -1  # Particle hair has the count of its emitter, subtracted from this.
_NO_RAYCAST = 64  # As kiln.Ray's: the one bit that hides.


@dataclass(slots=True, eq=False)
class Placement:
    """Its references to Blender's data hold for one evaluation only."""

    source: bpy.types.Object
    instancer: bpy.types.Object | None
    item: kiln.Object
    warnings: list[Difference]
    data: Geometry | ParticleHair | bpy.types.Light | None = None  # None: nothing to render.
    materials: list[bpy.types.Material | None] = field(default_factory=list)
    transforms: bytearray = field(default_factory=bytearray)
    random_ids: list[int] = field(default_factory=list)
    identity: tuple[object, ...] = ()  # What its instances have in common.
    hair: "Placement | None" = None
    dicing: Dicing | None = None
    bounds: Bounds | None = None  # Of a volume that geometry nodes made.
    culling: Culling | None = None
    culled: NDArray | bool = False  # For each instance. Their transforms are zero.


def instances_of(
    placements: Iterable[Placement], depsgraph: bpy.types.Depsgraph
) -> Iterator[tuple[Placement, bpy.types.DepsgraphObjectInstance]]:
    """Goes through their instances once more, in the same order."""
    wanted = defaultdict(list)
    for placement in placements:
        wanted[placement.identity].append(placement)
    for instance in all_instances(depsgraph) if wanted else ():
        if instancer := instance.parent:
            identity = (instancer, instance.instance_object, instance.object.data)
            for placement in wanted.get(identity, ()):
                yield placement, instance


def _cull(placement: Placement, culling: Culling) -> None:
    transforms = np.frombuffer(placement.transforms, np.float32).reshape(-1, 3, 4)
    culled = placement.culled = culling.culled(transforms)
    transforms[culled] = 0
    if culled.all():
        placement.data = placement.hair = None


def _finished(found: dict[Key, Placement]) -> dict[Key, Placement]:
    """Culls, and gives particle hair a place of its own beside its emitter."""
    for (instancer, source, count), placement in list(found.items()):
        if placement.culling:
            _cull(placement, placement.culling)
        if hair := placement.hair:
            hair.identity, hair.culled = placement.identity, placement.culled
            found[instancer, source, HAIR - count] = hair
    return found


def _ray_visibility(obj: bpy.types.Object) -> int:
    # Plain numbers in the order of kiln.Ray: arithmetic on flags is ten times slower.
    return (
        obj.visible_camera
        | obj.visible_diffuse << 1
        | obj.visible_glossy << 2
        | obj.visible_transmission << 3
        | obj.visible_shadow << 4
        | obj.visible_volume_scatter << 5
        | getattr(obj, "visible_raycast", False) << 6
    )


class PlacementReader:
    def __init__(
        self, depsgraph: bpy.types.Depsgraph, space: bpy.types.SpaceView3D | None, linking: Linking
    ) -> None:
        self._linking = linking
        self._depsgraph = depsgraph
        self._space = space
        self._scene = depsgraph.scene_eval
        self._layer = depsgraph.view_layer_eval
        self._override = self._layer.material_override
        self._show_lights = space is None or space.shading.use_scene_lights_render
        self._frustum = None if space else culling_frustum(self._scene)
        layer = self._layer
        self._shown = {
            "MESH": layer.use_solid,
            "CURVES": layer.use_strand,
            "POINTCLOUD": True,
            "VOLUME": layer.use_volumes,
        }

    def everything(self) -> dict[Key, Placement]:
        found: dict[Key, Placement] = {}
        groups: dict[tuple[object, ...], Placement] = {}
        counts: Counter[tuple[int, int]] = Counter()
        for instance in all_instances(self._depsgraph):
            obj, instancer = instance.object, instance.parent
            if instancer is None:
                placement = self.single(obj, instance.show_self, instance.show_particles)
                found[0, uid(obj), 0] = placement
                continue
            source = instance.instance_object
            group = groups.get(identity := (instancer, source, obj.data))
            if group is None:
                group = groups[identity] = self._describe(
                    obj, source, instancer, instance.show_self, instance.show_particles
                )
                group.identity = identity
                pair = (uid(instancer), uid(source))
                found[*pair, counts[pair]] = group
                counts[pair] += 1
            group.transforms += packed_rows(instance.matrix_world)
            group.random_ids.append(instance.random_id)
        return _finished(found)

    def single(
        self, obj: bpy.types.Object, show_self: bool = True, show_particles: bool = False
    ) -> Placement:
        placement = self._describe(obj, obj, None, show_self, show_particles)
        placement.transforms += packed_rows(obj.matrix_world)
        return placement

    def visibility_state(self) -> object:
        """Changes when something is hidden or shown, which Blender reports like a selection."""
        shown = [uid(obj) for obj in self._depsgraph.objects if self._is_in_view(obj)]
        collections = [self._layer.layer_collection]
        for collection in collections:
            collections += collection.children
        flags = [(c.exclude, c.hide_viewport, c.holdout, c.indirect_only) for c in collections]
        override = self._override and uid(self._override)
        types = (self._shows_type("MESH"), self._shows_type("LIGHT"))
        return (
            shown,
            flags,
            override,
            types,
            self._shown,
            self._show_lights,
            self._detail(),
        )

    def _detail(self) -> object:
        cycles = self._scene.cycles
        dicing = (
            cycles.preview_dicing_rate,
            cycles.offscreen_dicing_scale,
            cycles.max_subdivisions,
        )
        return CurveStyle.of(self._scene), dicing, getattr(cycles, "feature_set", None)

    def _shows_type(self, kind: str) -> bool:
        name = "surf" if kind == "SURFACE" else kind.lower()
        return getattr(self._space, f"show_object_viewport_{name}", True)

    def _is_in_view(self, obj: bpy.types.Object) -> bool:
        """Whatever its type: hiding all empties, say, leaves their instances in view."""
        space: bpy.types.SpaceView3D = self._space
        if obj.visible_in_viewport_get(space):
            return True
        if self._shows_type(obj.type) or (space.local_view and not obj.local_view_get(space)):
            return False
        return obj.original.visible_get(view_layer=self._depsgraph.view_layer)

    def _describe(
        self,
        obj: bpy.types.Object,
        source: bpy.types.Object,
        instancer: bpy.types.Object | None,
        show_self: bool,
        show_particles: bool,
    ) -> Placement:
        """An instance's `obj` is a temporary with its instancer's colour and visibility, or, once
        Python has seen the source, the source itself. So those are read from the instancer. Its
        `cycles` is never touched: Blender would leak it, and log an "Error" when it quits."""
        placement = Placement(source, instancer, kiln.Object(name=exact_name(source)), [])
        top = instancer or obj
        if self._space and not (self._shows_type(obj.type) and self._is_in_view(top)):
            return placement
        is_holdout = top.holdout_get(view_layer=self._layer)
        visibility = _ray_visibility(obj)
        if instancer:
            visibility &= _ray_visibility(instancer)
        if not is_holdout and top.indirect_only_get(view_layer=self._layer):
            visibility &= ~int(kiln.Ray.CAMERA)
        if not visibility:
            return placement
        placement.warnings += object_differences(obj, source, self._scene, show_self=show_self)
        # Text, curves and metaballs come twice, and only their second coming is a mesh.
        if show_self and self._shown.get(obj.type):
            placement.data, placement.materials = obj.data, self._materials_of(obj)
            if obj.type == "VOLUME":
                looks = [look for look in placement.materials if not look or has_volume(look)]
                placement.data = obj.data if looks or not placement.materials else None
                placement.materials = looks[:1] or [None]
                placement.bounds = None if obj.data == source.data else bounds_of(obj)
            elif obj.type == "MESH" and source.modifiers:
                placement.dicing = dicing_of(
                    source, obj.matrix_world, self._scene, self._space is None
                )
        elif show_self and obj.type == "LIGHT" and self._show_lights:
            placement.data = obj.data
        item = placement.item
        item.visibility = visibility ^ _NO_RAYCAST
        item.color, item.pass_index = top.color[:], obj.pass_index
        item.holdout = is_holdout
        set_object_options(item, source, top, self._linking)
        if hasattr(obj, "shadow_terminator_shading_offset"):
            item.terminator_shading_offset = obj.shadow_terminator_shading_offset
            item.terminator_geometry_offset = obj.shadow_terminator_geometry_offset
        else:
            item.terminator_shading_offset = source.cycles.shadow_terminator_offset
            item.terminator_geometry_offset = source.cycles.shadow_terminator_geometry_offset
        if self._frustum and obj.type != "LIGHT":
            placement.culling = culling_of(obj, source, self._scene, self._frustum)
        if show_particles and obj.type == "MESH" and obj.data == source.data:
            placement.hair = self._hair_of(placement)
        return placement

    def _materials_of(self, obj: bpy.types.Object) -> list[bpy.types.Material | None]:
        return [self._override] if self._override else [s.material for s in obj.material_slots]

    def _hair_of(self, emitter: Placement) -> Placement | None:
        """It shares the lists in which its emitter's instances are gathered."""
        hair = ParticleHair(emitter.source, is_final=self._space is None)
        if not self._layer.use_strand or not hair_modifiers(hair.emitter, hair.is_final):
            return None
        item, materials = replace(emitter.item), self._materials_of(hair.emitter)
        return replace(emitter, item=item, warnings=[], data=hair, materials=materials, dicing=None)
