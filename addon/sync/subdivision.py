"""Adaptive subdivision. Blender applies the modifier's own levels, and the engine goes on."""

from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from .. import binding as kiln
from ..behaviours import blender_has
from .attributes import stored_values
from .common import rows
from .frustum import Frustum
from .limit_surface import SHARP_CREASE, at_limit
from .normals import split_at_creases

_SUBDIVIDES_TWICE = blender_has("SubdividesTwice")
# The modifier keeps 0.78 sharp for six levels, so that it is round only at a 64th of its faces.
_SHARP_CREASE = SHARP_CREASE if _SUBDIVIDES_TWICE else 0.78


def adaptive_modifier(
    obj: bpy.types.Object, scene: bpy.types.Scene, is_final: bool
) -> bpy.types.SubsurfModifier | None:
    last = obj.modifiers[-1] if obj.modifiers else None
    if not last or last.type != "SUBSURF":
        return None
    if hasattr(last, "use_adaptive_subdivision"):
        is_adaptive = last.use_adaptive_subdivision
    else:
        is_adaptive = (
            scene.cycles.feature_set == "EXPERIMENTAL" and obj.cycles.use_adaptive_subdivision
        )
    return last if is_adaptive and (last.show_render if is_final else last.show_viewport) else None


def applied_levels(
    modifier: bpy.types.SubsurfModifier, scene: bpy.types.Scene, is_final: bool
) -> int:
    render = scene.render
    levels = modifier.render_levels if is_final else modifier.levels
    limit = render.simplify_subdivision_render if is_final else render.simplify_subdivision
    return min(levels, limit) if render.use_simplify else levels


def _sharp_creases(mesh: bpy.types.Mesh) -> NDArray:
    """Whether each edge is one. Empty without creases."""
    creases = stored_values(mesh, "crease_edge")
    return np.empty(0, bool) if creases is None else creases.ravel() >= _SHARP_CREASE


@dataclass(frozen=True)
class Dicing:
    levels: int
    curved: bool
    length: float
    space: tuple[float, ...] = kiln.IDENTITY
    perspective: bool = False
    window: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    offscreen_scale: float = 1.0

    def apply(self, item: kiln.Mesh, mesh: bpy.types.Mesh) -> None:
        if self.curved and _SUBDIVIDES_TWICE:
            item.positions = at_limit(mesh, np.asarray(item.positions))
            for attribute in item.attributes:
                if attribute.role == kiln.Role.GENERATED:
                    attribute.values = at_limit(mesh, np.asarray(attribute.values))
        if self.curved and (is_sharp := _sharp_creases(mesh)).any():
            split_at_creases(item, mesh, is_sharp)
        item.dicing_levels, item.dicing_curved = self.levels, self.curved
        item.dicing_length, item.dicing_space = self.length, self.space
        item.dicing_perspective, item.dicing_window = self.perspective, self.window
        item.dicing_offscreen_scale = self.offscreen_scale


def dicing_of(
    obj: bpy.types.Object, to_world: Matrix, scene: bpy.types.Scene, is_final: bool
) -> Dicing | None:
    modifier = adaptive_modifier(obj, scene, is_final)
    if modifier is None:
        return None
    cycles = scene.cycles
    rate = cycles.dicing_rate if is_final else cycles.preview_dicing_rate
    spent = 0 if _SUBDIVIDES_TWICE else applied_levels(modifier, scene, is_final)
    levels = max(cycles.max_subdivisions - spent, 0)
    curved = modifier.subdivision_type == "CATMULL_CLARK"
    if getattr(modifier, "adaptive_space", "PIXEL") == "OBJECT":
        return Dicing(levels, curved, modifier.adaptive_object_edge_length * rate)
    frustum = Frustum.of(cycles.dicing_camera or scene.camera, scene)
    if frustum is None:
        return None
    is_on_modifier = hasattr(modifier, "adaptive_pixel_size")
    pixels = rate * (modifier.adaptive_pixel_size if is_on_modifier else obj.cycles.dicing_rate)
    return Dicing(
        levels,
        curved,
        max(pixels, 0.1) * frustum.pixel,
        rows(frustum.to_camera @ to_world),
        frustum.type != "ORTHO",
        frustum.window,
        1.0 if frustum.type == "PANO" else cycles.offscreen_dicing_scale,
    )
