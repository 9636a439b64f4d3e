"""Reads how objects move and deform during the shutter's time, which runs from -1 to 1."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import binding as kiln
from ..jobs import denoises_over_time
from .attributes import Wanted, velocities
from .common import packed_rows, uid
from .curves import CurveStyle
from .denoising import is_denoised
from .meshes import read_geometry
from .normals import with_normals_in_motion, with_own_normals
from .particle_hair import ParticleHair
from .placements import Key, Placement, instances_of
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


def _identity(instance: bpy.types.DepsgraphObjectInstance) -> Hashable:
    """The same at every time."""
    if instancer := instance.parent:
        return uid(instancer), uid(instance.instance_object), instance.persistent_id[:]
    return uid(instance.object)


def _velocities_of(placement: Placement) -> NDArray | None:
    if placement.dicing and placement.dicing.skips_modifier:
        with cage_of(placement.source) as cage:
            return velocities(cage)
    return None if isinstance(placement.data, ParticleHair) else velocities(placement.data)


class _Deformation:
    def __init__(
        self, item: kiln.Mesh, times: list[float], placement: Placement, style: CurveStyle
    ) -> None:
        self._item, self._style, self._dicing = item, style, placement.dicing
        self._is_hair = isinstance(placement.data, ParticleHair)
        self._states: dict[float, kiln.Mesh | None] = dict.fromkeys(times) | {0.0: item}

    def sample(self, time: float, instance: bpy.types.DepsgraphObjectInstance) -> None:
        if self._states.get(time, self._item) is None:
            obj = instance.object
            source = instance.instance_object or obj
            data = ParticleHair(source, True) if self._is_hair else obj.data
            owner = source if self._dicing else obj
            self._states[time] = read_geometry(data, owner, Wanted(), self._style, self._dicing)

    def _steps(self, field: str) -> NDArray | None:
        """None if it stays. A step with another number of elements counts as the middle one."""
        middle = getattr(self._item, field)
        if middle is None:
            return None
        found: list[Any] = [getattr(state, field, None) for state in self._states.values()]
        steps = np.stack([step if np.shape(step) == np.shape(middle) else middle for step in found])
        return steps if (steps != middle).any() else None

    def result(self) -> kiln.Mesh | None:
        positions, radii = self._steps("positions"), self._steps("radii")
        if positions is None and radii is None:
            return None
        return replace(
            self._item,
            motion_positions=np.tile(self._item.positions, len(self._states))
            if positions is None
            else positions,
            motion_radii=radii,
            motion_normals=self._steps("normals"),
        )


class _Track:
    """The transforms of one placement, by step and instance."""

    def __init__(self, placement: Placement, times: list[float]) -> None:
        middle = np.frombuffer(placement.transforms, np.float32).reshape(-1, 12)
        self.steps = {time: step for step, time in enumerate(times)}
        self.deformation: _Deformation | None = None
        self.is_particle = np.zeros(len(middle), bool)
        self.sightings = np.ones(len(middle), int)
        self.transforms = np.stack([middle] * len(times))
        self._culled = placement.culled

    def result(self) -> tuple[bytes, bytes] | None:
        # Cycles hides a particle that is born or dies while the shutter is open.
        hidden = self._culled | (self.is_particle & (self.sightings < len(self.steps)))
        self.transforms[:, hidden] = 0
        middle = self.transforms[self.steps[0.0]]
        if (self.transforms == middle).all() and not hidden.any():
            return None
        return middle.tobytes(), self.transforms.tobytes()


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
        self._tracks: dict[Key, _Track] = {}
        self._deformations: dict[int, _Deformation] = {}
        self._by_velocity: dict[int, kiln.Mesh] = {}
        self._places: dict[Hashable, list[tuple[_Track, int]]] = defaultdict(list)
        tracks = {}
        for key, placement in placements.items():
            owners = (placement.source, placement.instancer or placement.source)
            if shutter.blurs and getattr(placement.data, "id_type", "") == "VOLUME":
                mesh_id, render = placement.item.mesh, depsgraph.scene_eval.render
                if blurred := with_velocities(meshes[mesh_id], placement.data, render):
                    self._by_velocity[mesh_id] = blurred
            if placement.item.mesh and (times := shutter.times(*owners)):
                track = self._tracks[key] = tracks[placement] = _Track(placement, times)
                if shutter.deforms(*owners):
                    mesh = meshes[placement.item.mesh]
                    track.deformation = self._deformation(
                        placement, mesh, times, depsgraph.scene_eval
                    )
                if placement.instancer is None:
                    self._places[uid(placement.source)].append((track, 0))
        counts: dict[Placement, int] = defaultdict(int)
        instanced = [placements[key] for key in self._tracks if placements[key].instancer]
        for placement, instance in instances_of(instanced, depsgraph):
            track, index = tracks[placement], counts[placement]
            counts[placement] += 1
            track.is_particle[index] = not shutter.only_looks_back and bool(
                instance.particle_system
            )
            self._places[_identity(instance)].append((track, index))

    def _deformation(
        self, placement: Placement, item: kiln.Mesh, times: list[float], scene: bpy.types.Scene
    ) -> _Deformation | None:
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
            self._deformations[mesh_id] = _Deformation(item, times, placement, CurveStyle.of(scene))
        return self._deformations[mesh_id]

    def times(self) -> set[float]:
        return {time for track in self._tracks.values() for time in track.steps}

    def sample(self, time: float, depsgraph: bpy.types.Depsgraph) -> None:
        for instance in all_instances(depsgraph):
            for track, index in self._places.get(_identity(instance), ()):
                if (step := track.steps.get(time)) is not None:
                    packed = packed_rows(instance.matrix_world)
                    track.transforms[step, index] = np.frombuffer(packed, np.float32)
                    track.sightings[index] += 1
                    if track.deformation:
                        track.deformation.sample(time, instance)

    def moved(self) -> Iterator[tuple[Key, bytes, bytes]]:
        """With its transforms in the middle, and at all steps."""
        return ((key, *found) for key, track in self._tracks.items() if (found := track.result()))

    def deformed(self) -> Iterator[tuple[int, kiln.Mesh]]:
        yield from self._by_velocity.items()
        for mesh_id, deformation in self._deformations.items():
            if item := deformation.result():
                yield mesh_id, item
