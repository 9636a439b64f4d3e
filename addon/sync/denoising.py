"""Reads how the scene wants its pictures denoised."""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import bpy

from .. import binding as kiln
from .. import jobs
from ..behaviours import blender_has

_STORED_OPTIX, STORED_DLSS = 2, 8
_OPTIX_WINDOW = 4096  # The plugin denoises a larger frame in parts.
_GUIDES = {
    "RGB": kiln.Guides.NONE,
    "RGB_ALBEDO": kiln.Guides.ALBEDO,
    "RGB_ALBEDO_NORMAL": kiln.Guides.ALBEDO_AND_NORMAL,
}


@cache
def _blender_libraries() -> str:
    """Where official builds, and the bpy module, keep Open Image Denoise."""
    blender = Path(bpy.utils.resource_path("LOCAL")).parent
    if sys.platform != "win32":
        return str(blender / "lib")
    shared = blender / "blender.shared"
    return str(shared if shared.is_dir() else blender)


def stored_denoiser(cycles: bpy.types.PropertyGroup, prefix: str) -> int | None:
    # Reading the menu itself would have Cycles start every GPU driver.
    stored = cycles.bl_system_properties_get() if blender_has("SystemProperties") else cycles
    return None if stored is None else stored.get(f"{prefix}denoiser")


def _chooses_optix(cycles: bpy.types.PropertyGroup, prefix: str) -> bool:
    return stored_denoiser(cycles, prefix) == _STORED_OPTIX


def splits_frame_for_optix(scene: bpy.types.Scene) -> bool:
    render, cycles = scene.render, scene.cycles
    side = max(render.resolution_x, render.resolution_y) * render.resolution_percentage // 100
    return side > _OPTIX_WINDOW and cycles.use_denoising and _chooses_optix(cycles, "")


def _denoising(cycles: bpy.types.PropertyGroup, prefix: str) -> kiln.Denoising:
    is_optix = _chooses_optix(cycles, prefix)
    return kiln.Denoising(
        library=_blender_libraries(),
        guides=_GUIDES[getattr(cycles, f"{prefix}denoising_input_passes")],
        prefilter=kiln.Prefilter[getattr(cycles, f"{prefix}denoising_prefilter")],
        quality=kiln.Quality[getattr(cycles, f"{prefix}denoising_quality")],
        use_gpu=getattr(cycles, f"{prefix}denoising_use_gpu"),
        denoiser=kiln.Denoiser.OPTIX if is_optix else kiln.Denoiser.OPEN_IMAGE_DENOISE,
    )


def is_denoised(depsgraph: bpy.types.Depsgraph) -> bool:
    layer = depsgraph.view_layer_eval
    return depsgraph.scene_eval.cycles.use_denoising and layer.cycles.use_denoising


def bake_denoising(depsgraph: bpy.types.Depsgraph) -> kiln.Denoising | None:
    return _denoising(depsgraph.scene_eval.cycles, "") if is_denoised(depsgraph) else None


def final_denoising(depsgraph: bpy.types.Depsgraph, is_animation: bool) -> kiln.Denoising | None:
    item, scene = bake_denoising(depsgraph), depsgraph.scene_eval
    if item is None or jobs.sample_part():  # The mean of denoised parts is not the denoised whole.
        return None
    return replace(
        item,
        steers_sampling=jobs.steers_by_denoiser(scene) and scene.cycles.use_adaptive_sampling,
        temporal=jobs.denoises_over_time(scene) and is_animation,
    )


def viewport_denoising(scene: bpy.types.Scene) -> kiln.Denoising | None:
    if not scene.cycles.use_preview_denoising:
        return None
    return replace(
        _denoising(scene.cycles, "preview_"),
        start_sample=max(scene.cycles.preview_denoising_start_sample, 1),
        temporal=jobs.denoises_over_time(scene),
    )
