"""Adaptive subdivision: the cage that the engine dices, and how finely it does."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import bmesh
import bpy
from numpy.typing import NDArray

from .. import binding as kiln
from ..behaviours import blender_has
from .attributes import on_points, read_edges, stored_values
from .common import rows
from .frustum import Frustum

_SUBDIVIDES_TWICE = blender_has("SubdividesTwice")
_UV_SMOOTH = {
    "NONE": kiln.UvSmooth.NONE,
    "PRESERVE_CORNERS": kiln.UvSmooth.KEEP_CORNERS,
    "PRESERVE_CORNERS_AND_JUNCTIONS": kiln.UvSmooth.KEEP_JUNCTIONS,
    "PRESERVE_CORNERS_JUNCTIONS_AND_CONCAVE": kiln.UvSmooth.KEEP_CONCAVE,
    "PRESERVE_BOUNDARIES": kiln.UvSmooth.KEEP_BOUNDARIES,
    "SMOOTH_ALL": kiln.UvSmooth.ALL,
}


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


def _is_applied(
    modifier: bpy.types.SubsurfModifier,
    obj: bpy.types.Object,
    scene: bpy.types.Scene,
    is_final: bool,
) -> bool:
    """Whether the object's data is the modifier's result."""
    render = scene.render
    levels = modifier.render_levels if is_final else modifier.levels
    limit = render.simplify_subdivision_render if is_final else render.simplify_subdivision
    is_off = (render.use_simplify and not limit) or not levels
    return not is_off and (modifier.show_in_editmode or not obj.data.is_editmode)


def _edge_creases(mesh: bpy.types.Mesh) -> NDArray | None:
    creases = stored_values(mesh, "crease_edge")
    if creases is None or mesh.attributes["crease_edge"].domain != "EDGE":
        return None
    return creases[:, 0]


@dataclass(frozen=True)
class Dicing:
    levels: int
    curved: bool
    length: float = 1.0
    space: tuple[float, ...] = kiln.IDENTITY
    perspective: bool = False
    window: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    offscreen_scale: float = 1.0
    skips_modifier: bool = False  # The cage is what the modifier was given.
    uses_creases: bool = True
    keeps_corners: bool = False
    uv_smooth: kiln.UvSmooth = kiln.UvSmooth.NONE

    def apply(self, item: kiln.Mesh, mesh: bpy.types.Mesh) -> None:
        item.cage, item.cage_keeps_corners = True, self.keeps_corners
        item.cage_uv_smooth = self.uv_smooth
        if self.curved and self.uses_creases:
            item.vertex_creases = on_points(mesh, "crease_vert", 1)
            if (creases := _edge_creases(mesh)) is not None:
                item.edges, item.edge_creases = read_edges(mesh), creases
        item.dicing_levels, item.dicing_curved = self.levels, self.curved
        item.dicing_length, item.dicing_space = self.length, self.space
        item.dicing_perspective, item.dicing_window = self.perspective, self.window
        item.dicing_offscreen_scale = self.offscreen_scale


@contextmanager
def cage_of(source: bpy.types.Object) -> Iterator[bpy.types.Mesh]:
    """The mesh that an evaluated object's last modifier subdivides. It must be no temporary."""
    geometry = source.evaluated_geometry()  # It owns the mesh.
    cage = geometry.mesh_base
    if not cage.is_editmode:
        yield cage
        return
    # Python then sees the attributes of the edited mesh in place of the cage's own.
    copy, carrier = source.to_mesh(), bmesh.new()
    try:
        carrier.from_mesh(cage)
        carrier.to_mesh(copy)
        yield copy
    finally:
        carrier.free()
        source.to_mesh_clear()


def _surface_of(modifier: bpy.types.SubsurfModifier, levels: int, is_result: bool) -> Dicing:
    curved = modifier.subdivision_type == "CATMULL_CLARK"
    if _SUBDIVIDES_TWICE:
        return Dicing(levels, curved)
    return Dicing(
        levels,
        curved,
        skips_modifier=is_result,
        uses_creases=modifier.use_creases,
        keeps_corners=modifier.boundary_smooth == "PRESERVE_CORNERS",
        uv_smooth=_UV_SMOOTH[modifier.uv_smooth],
    )


def dicing_of(
    obj: bpy.types.Object, source: bpy.types.Object, scene: bpy.types.Scene, is_final: bool
) -> Dicing | None:
    """`obj` is the source itself, or an instance of it or of geometry that it made."""
    modifier = adaptive_modifier(source, scene, is_final)
    if modifier is None:
        return None
    cycles = scene.cycles
    is_result = obj.data == source.data and _is_applied(modifier, source, scene, is_final)
    surface = _surface_of(modifier, cycles.max_subdivisions, is_result)
    rate = cycles.dicing_rate if is_final else cycles.preview_dicing_rate
    if getattr(modifier, "adaptive_space", "PIXEL") == "OBJECT":
        return replace(surface, length=modifier.adaptive_object_edge_length * rate)
    frustum = Frustum.of(cycles.dicing_camera or scene.camera, scene)
    if frustum is None:
        return None
    is_on_modifier = hasattr(modifier, "adaptive_pixel_size")
    pixels = rate * (modifier.adaptive_pixel_size if is_on_modifier else source.cycles.dicing_rate)
    return replace(
        surface,
        length=max(pixels, 0.1) * frustum.pixel,
        space=rows(frustum.to_camera @ obj.matrix_world),
        perspective=frustum.type != "ORTHO",
        window=frustum.window,
        offscreen_scale=1.0 if frustum.type == "PANO" else cycles.offscreen_dicing_scale,
    )
