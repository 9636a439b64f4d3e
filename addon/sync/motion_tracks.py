"""Collects a placement's transforms and a mesh's shapes through the shutter's time."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import binding as kiln
from .attributes import Wanted
from .curves import CurveStyle
from .meshes import read_geometry
from .particle_hair import ParticleHair
from .placements import Instance, Placement


class Deformation:
    def __init__(
        self, item: kiln.Mesh, times: list[float], placement: Placement, style: CurveStyle
    ) -> None:
        self._item, self._style, self._dicing = item, style, placement.dicing
        self._is_hair = isinstance(placement.data, ParticleHair)
        self._states: dict[float, kiln.Mesh | None] = dict.fromkeys(times) | {0.0: item}

    def sample(self, time: float, instance: Instance) -> None:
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


class Track:
    """The transforms of one placement, by step and instance."""

    def __init__(self, placement: Placement, times: list[float]) -> None:
        middle = np.frombuffer(placement.transforms, np.float32).reshape(-1, 12)
        self.steps = {time: step for step, time in enumerate(times)}
        self.deformation: Deformation | None = None
        self.is_particle = np.zeros(len(middle), bool)
        self.is_seen = np.zeros((len(times), len(middle)), bool)
        self.is_seen[self.steps[0.0]] = True
        self.transforms = np.stack([middle] * len(times))
        self._culled = placement.culled

    def result(self) -> tuple[bytes, bytes] | None:
        # Cycles hides a particle that is born or dies while the shutter is open.
        hidden = self._culled | (self.is_particle & ~self.is_seen.all(axis=0))
        self.transforms[:, hidden] = 0
        middle = self.transforms[self.steps[0.0]]
        if (self.transforms == middle).all() and not hidden.any():
            return None
        return middle.tobytes(), self.transforms.tobytes()
