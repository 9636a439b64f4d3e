"""Smoke and fire domains. Blender reads their caches, and Python sees the voxels."""

from dataclasses import dataclass
from typing import ClassVar, Self

import bpy
import numpy as np

from .. import binding as kiln
from ..behaviours import blender_has
from .attributes import Wanted, texture_space
from .names import name_of

_COMPONENTS = {"density": 1, "color": 4, "flame": 1, "heat": 1, "temperature": 1, "velocity": 3}
_WITHOUT_NOISE = {"heat", "velocity"}


@dataclass(frozen=True)
class SmokeDomain:
    """Stands where an object's data would."""

    id_type: ClassVar = "VOLUME"
    settings: bpy.types.FluidDomainSettings
    box: bpy.types.Mesh

    @classmethod
    def of(cls, obj: bpy.types.Object, is_final: bool) -> Self | None:
        for modifier in obj.modifiers:
            is_on = modifier.show_render if is_final else modifier.show_viewport
            settings = modifier.domain_settings if modifier.type == "FLUID" and is_on else None
            if settings and settings.domain_type == "GAS":
                return cls(settings, obj.data)
        return None

    def as_pointer(self) -> int:
        return self.settings.as_pointer()

    def grids(self, name: str) -> list[kiln.Grid]:
        """One, or none if the simulation lacks it."""
        settings, components = self.settings, _COMPONENTS[name]
        size = np.array(settings.domain_resolution)
        if settings.use_noise and name not in _WITHOUT_NOISE:
            size *= settings.noise_scale
        stored = getattr(settings, f"{name}_grid")
        if not len(stored) or len(stored) != size.prod() * components:
            return []
        values = np.empty(len(stored), np.float32)
        stored.foreach_get(values)
        scale, offset = texture_space(self.box)
        span = np.divide(1, scale, out=np.zeros(3), where=scale != 0)
        first = 0 if blender_has("VoxelsShiftedByHalf") else 0.5 / size  # Else the engine adds it.
        to_object = (
            np.column_stack([np.diag(span / size), (first - offset) * span]).ravel().tolist()
        )
        width, height, depth = size.tolist()
        shape = {"width": width, "height": height, "depth": depth, "components": components}
        return [kiln.Grid(name=name, to_object=to_object, values=values, **shape)]


def read_smoke(domain: SmokeDomain, obj: bpy.types.Object, wanted: Wanted) -> kiln.Mesh:
    item = kiln.Mesh(
        name=name_of(obj),
        grids=[grid for name in _COMPONENTS if name in wanted.names for grid in domain.grids(name)],
        voxel_clipping=domain.settings.clipping,
        voxel_density_in_object=False,
    )
    if blender_has("VolumeGeneratedCoordinates"):
        item.generated_scale, item.generated_offset = map(
            np.ndarray.tolist, texture_space(domain.box)
        )
    return item
