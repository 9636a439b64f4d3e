"""Reads how objects move and deform during the shutter's time, which runs from -1 to 1."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import binding as kiln
from ..jobs import denoises_over_time
from .attributes import velocities
from .common import packed_rows, uid
from .curves import CurveStyle
from .denoising import is_denoised
from .flat_instances import FlatInstances, Mispredicted
from .motion_tracks import Deformation, Track
from .normals import with_normals_in_motion, with_own_normals
from .particle_hair import ParticleHair
from .placements import Instance, Key, Placement, instances_of
from .scatters import scatters_of
from .stopping import all_instances
from .subdivision import cage_of
from .voxel_motion import with_velocities

MAX_STEPS = 129
_SHIFTS = {"START": 0.5, "CENTER": 0.0, "END": -0.5}


@dataclass(frozen=True)
class Shutter:
    blurs: bool  # Otherwise it spans two frames, for the Vector pass.
    frames: float
    shift: float  # From the scene's frame to its middle.
    # For Kiln's own motion vectors, which need only the frame before, and change no picture.
    only_looks_back: bool = False

    @classmethod
    def of(cls, depsgraph: bpy.types.Depsgraph, is_animation: bool) -> Self | None:
        scene, layer = depsgraph.scene_eval, depsgraph.view_layer_eval
        if scene.render.use_motion_blur and layer.use_motion_blur:
            frames = scene.render.motion_blur_shutter
            return cls(True, frames, frames * _SHIFTS[scene.render.motion_blur_position])
        stores_guides = layer.cycles.denoising_store_passes
        stores_motion = getattr(layer.cycles, "denoising_store_motion_passes", False)
        if layer.use_pass_vector or (stores_guides and stores_motion):
            return cls(False, 2.0, 0.0)
        reads_motion = stores_guides or (is_animation and is_denoised(depsgraph))
        if denoises_over_time(scene) and reads_motion:
            return cls(False, 2.0, 0.0, only_looks_back=True)
        return None

    def times(self, *objects: bpy.types.Object) -> list[float]:
        """When to read an object, given with its instancer. Empty if it has no motion."""
        if not self.blurs:
            return [-1.0, 0.0, 1.0]
        if not all(obj.cycles.use_motion_blur for obj in objects):
            return []
        steps = min(2 ** max(obj.cycles.motion_steps for obj in objects) + 1, MAX_STEPS)
        return np.linspace(-1, 1, steps).tolist()

    def deforms(self, *objects: bpy.types.Object) -> bool:
        return not self.blurs or all(obj.cycles.use_deform_motion for obj in objects)


def _identity(instance: Instance) -> Hashable:
    """The same at every time."""
    if instancer := instance.parent:
        return uid(instancer), uid(instance.instance_object), instance.persistent_id[:]
    return uid(instance.object)


def _velocities_of(placement: Placement) -> NDArray | None:
    if placement.dicing and placement.dicing.skips_modifier:
        with cage_of(placement.source) as cage:
            return velocities(cage)
    return None if isinstance(placement.data, ParticleHair) else velocities(placement.data)


class MotionReader:
    """Made in the middle of the shutter's time. It keeps no reference to Blender's data."""

    def __init__(
        self,
        shutter: Shutter,
        depsgraph: bpy.types.Depsgraph,
        placements: dict[Key, Placement],
        meshes: dict[int, kiln.Mesh],
    ) -> None:
        self._shutter = shutter
        self._tracks: dict[Key, Track] = {}
        self._deformations: dict[int, Deformation] = {}
        self._by_velocity: dict[int, kiln.Mesh] = {}
        self._places: dict[Hashable, list[tuple[Track, int]]] = defaultdict(list)
        tracks = {}
        for key, placement in placements.items():
            owners = (placement.source, placement.instancer or placement.source)
            if shutter.blurs and getattr(placement.data, "id_type", "") == "VOLUME":
                mesh_id, render = placement.item.mesh, depsgraph.scene_eval.render
                if blurred := with_velocities(meshes[mesh_id], placement.data, render):
                    self._by_velocity[mesh_id] = blurred
            if placement.item.mesh and (times := shutter.times(*owners)):
                track = self._tracks[key] = tracks[placement] = Track(placement, times)
                if shutter.deforms(*owners):
                    mesh = meshes[placement.item.mesh]
                    track.deformation = self._deformation(
                        placement, mesh, times, depsgraph.scene_eval
                    )
                if placement.instancer is None:
                    self._places[uid(placement.source)].append((track, 0))
        # By instancer: the track, the uid of its source and the points of what was read in bulk.
        self._in_bulk: dict[int, list[tuple[Track, int, NDArray]]] = defaultdict(list)
        self._find_instances(tracks, depsgraph)

    def _find_instances(
        self, tracks: dict[Placement, Track], depsgraph: bpy.types.Depsgraph
    ) -> None:
        instanced, scatterers = [], set()
        for placement, track in tracks.items():
            if not (instances := placement.instances):
                continue
            if instances.points is None:
                instanced.append(placement)
            else:
                scatterers.add(instances.crowd.instancers[0])
                member = (track, uid(instances.prototype[0]), instances.points)
                self._in_bulk[instances.crowd.uids[0]].append(member)
        self._scatters = scatters_of(scatterers, depsgraph)
        counts: dict[Placement, int] = defaultdict(int)
        for placement, instance in instances_of(instanced, depsgraph):
            track, index = tracks[placement], counts[placement]
            counts[placement] += 1
            track.is_particle[index] = not self._shutter.only_looks_back and bool(
                instance.particle_system
            )
            self._places[_identity(instance)].append((track, index))

    def _deformation(
        self, placement: Placement, item: kiln.Mesh, times: list[float], scene: bpy.types.Scene
    ) -> Deformation | None:
        mesh_id, data, source = placement.item.mesh, placement.data, placement.source
        if mesh_id in self._by_velocity or not np.size(item.positions):
            return None
        if (velocity := _velocities_of(placement)) is not None:
            seconds = self._shutter.frames / 2 * scene.render.fps_base / scene.render.fps
            steps = [item.positions + velocity * (time * seconds) for time in (-1, 0, 1)]
            moving = replace(with_own_normals(item, data), motion_positions=np.stack(steps))
            self._by_velocity[mesh_id] = with_normals_in_motion(moving)
            return None
        is_own_mesh = isinstance(data, bpy.types.Mesh) and data == source.data
        if is_own_mesh and not source.is_deform_modified(scene, "RENDER"):
            return None
        if mesh_id not in self._deformations:
            item = with_own_normals(item, data)
            self._deformations[mesh_id] = Deformation(item, times, placement, CurveStyle.of(scene))
        return self._deformations[mesh_id]

    def times(self) -> set[float]:
        return {time for track in self._tracks.values() for time in track.steps}

    def sample(self, time: float, depsgraph: bpy.types.Depsgraph) -> None:
        try:
            self._walk(time, depsgraph)
        except Mispredicted:
            for instancer in list(self._scatters):
                self._follow_one_by_one(instancer)
            self._walk(time, depsgraph)

    def _walk(self, time: float, depsgraph: bpy.types.Depsgraph) -> None:
        with closing(all_instances(depsgraph)) as rest:
            for instance in rest:
                if self._scatters and self._took_scatter(time, instance, rest):
                    continue
                for track, index in self._places.get(_identity(instance), ()):
                    if (step := track.steps.get(time)) is not None:
                        packed = packed_rows(instance.matrix_world)
                        track.transforms[step, index] = np.frombuffer(packed, np.float32)
                        track.is_seen[step, index] = True
                        if track.deformation:
                            track.deformation.sample(time, instance)

    def _took_scatter(self, time: float, first: Instance, rest: Iterator[Instance]) -> bool:
        """Reads all that its instancer lists, if those are still the same points."""
        if not first.parent or not (scatter := self._scatters.get(instancer := uid(first.parent))):
            return False
        flat = FlatInstances.of(first.parent)
        if not flat or not scatter.has_points_of(flat):
            self._follow_one_by_one(instancer)
            return False
        members = [(it, points) for it, _, points in self._in_bulk[instancer] if time in it.steps]
        deforming = defaultdict(list)
        for track, points in members:
            if track.deformation:
                deforming[points[0]].append(track.deformation)
        for point, instance in scatter.witnesses(flat, chain([first], rest)):
            for deformation in deforming[point]:
                deformation.sample(time, instance)
        for track, points in members:
            track.transforms[track.steps[time]] = flat.transforms[points].reshape(-1, 12)
        return True

    def _follow_one_by_one(self, instancer: int) -> None:
        paths = self._scatters.pop(instancer).paths
        for track, source, points in self._in_bulk.pop(instancer):
            for index, point in enumerate(points.tolist()):
                self._places[instancer, source, paths[point]].append((track, index))

    def moved(self) -> Iterator[tuple[Key, bytes, bytes]]:
        """With its transforms in the middle, and at all steps."""
        return ((key, *found) for key, track in self._tracks.items() if (found := track.result()))

    def deformed(self) -> Iterator[tuple[int, kiln.Mesh]]:
        yield from self._by_velocity.items()
        for mesh_id, deformation in self._deformations.items():
            if item := deformation.result():
                yield mesh_id, item
