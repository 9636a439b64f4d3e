"""Reads the scene's Cycles settings. Kiln never writes them."""

import math
import struct
import zlib

import bpy
import numpy as np

from .. import binding as kiln
from ..behaviours import BLENDER_VERSION, blender_has
from ..jobs import denoises_over_time, sample_part
from .color import config_path
from .common import SyncError
from .names import name_of
from .panorama import Fractions
from .passes import describe_passes

MAX_SAMPLES = 1 << 24
PREVIEW_SAMPLES = 32  # Blender's preview scene asks for 4096.
DRIFT_FRAMES = 8  # With temporal denoising, each pixel keeps its noise for so long.
_MIST_POWERS = {"QUADRATIC": 2.0, "LINEAR": 1.0, "INVERSE_QUADRATIC": 0.5}


def pixel_rect(fractions: Fractions, width: int, height: int) -> kiln.Rect:
    """Rounds as Blender does: down, in single precision."""
    sizes = np.array([width, width, height, height], np.float32)
    edges = np.array(fractions, np.float32).clip(0, 1) * sizes
    left, right, bottom, top = edges.astype(int).tolist()
    return kiln.Rect(left, bottom, max(right - left, 0), max(top - bottom, 0))


def _seed(scene: bpy.types.Scene) -> int:
    seed = scene.cycles.seed
    if not scene.cycles.use_animated_seed:
        return seed
    return zlib.crc32(struct.pack("<iif", seed, scene.frame_current, scene.frame_subframe))


def _has_blue_noise(scene: bpy.types.Scene) -> bool:
    return bool(scene.cycles.sampling_pattern.startswith(("AUTOMATIC", "BLUE_NOISE")))


def _let_seed_drift(item: kiln.Settings, scene: bpy.types.Scene) -> None:
    item.seed = scene.cycles.seed
    item.noise_drift = (scene.frame_current + scene.frame_subframe) / DRIFT_FRAMES


def _set_jitter(item: kiln.Settings, scene: bpy.types.Scene) -> None:
    given = scene.get("override_pixel_jitter_sample")
    if getattr(given, "typecode", "") in {"f", "d"} and len(given) == 2:
        item.jitter, item.jitter_offset = kiln.Jitter.FIXED, (-given[0], -given[1])
    else:
        item.jitter = kiln.Jitter.SEQUENCE


def _shared_settings(
    scene: bpy.types.Scene, width: int, height: int, border: kiln.Rect
) -> kiln.Settings:
    cycles, is_transparent = scene.cycles, scene.render.film_transparent
    pixel_filter = kiln.Filter[cycles.pixel_filter_type]
    item = kiln.Settings(
        blender_version=BLENDER_VERSION,
        width=width,
        height=height,
        border=border,
        seed=_seed(scene),
        max_bounces=cycles.max_bounces,
        diffuse_bounces=cycles.diffuse_bounces,
        glossy_bounces=cycles.glossy_bounces,
        transmission_bounces=cycles.transmission_bounces,
        transparent_bounces=cycles.transparent_max_bounces,
        min_bounces=cycles.min_light_bounces,
        min_transparent_bounces=cycles.min_transparent_bounces,
        clamp_direct=cycles.sample_clamp_direct,
        clamp_indirect=cycles.sample_clamp_indirect,
        reflective_caustics=cycles.caustics_reflective,
        refractive_caustics=cycles.caustics_refractive,
        filter_glossy=cycles.blur_glossy,
        filter=pixel_filter,
        filter_width=1.0 if pixel_filter == kiln.Filter.BOX else cycles.filter_width,
        exposure=cycles.film_exposure,
        transparent_film=is_transparent,
        transparent_glass=is_transparent and cycles.film_transparent_glass,
        transparent_glass_roughness=cycles.film_transparent_roughness,
        light_tree=cycles.use_light_tree,
        volume_bounces=cycles.volume_bounces,
        volume_step_rate=cycles.volume_step_rate,
        volume_max_steps=cycles.volume_max_steps,
        volume_biased=getattr(cycles, "volume_biased", False),
        color_config=config_path(),
    )
    if getattr(cycles, "use_pixel_jitter", False):
        _set_jitter(item, scene)
    return item


def _limit_textures(item: kiln.Settings, scene: bpy.types.Scene, suffix: str) -> None:
    if scene.render.use_simplify:
        limit = getattr(scene.cycles, f"texture_limit{suffix}")
        item.texture_limit = 0 if limit == "OFF" else int(limit)
        item.texture_scale = getattr(scene.cycles, f"texture_resolution{suffix}", 1.0)


def _set_fast_gi(
    item: kiln.Settings, scene: bpy.types.Scene, world: bpy.types.World | None, bounces: int
) -> None:
    if not world:
        return
    item.ao_distance, factor = world.light_settings.distance, world.light_settings.ao_factor
    if scene.cycles.use_fast_gi and scene.cycles.fast_gi_method == "ADD":
        item.ao_added = factor
    elif scene.cycles.use_fast_gi and factor:
        item.ao_bounces, item.ao_factor = bounces, factor


def _set_adaptive(item: kiln.Settings, cycles: bpy.types.PropertyGroup, prefix: str) -> None:
    if getattr(cycles, f"use_{prefix}adaptive_sampling"):
        automatic = max(1 / item.samples, 0.001)
        item.adaptive_threshold = getattr(cycles, f"{prefix}adaptive_threshold") or automatic
        item.adaptive_min_samples = getattr(cycles, f"{prefix}adaptive_min_samples")


def _set_passes(item: kiln.Settings, scene: bpy.types.Scene, layer: bpy.types.ViewLayer) -> None:
    item.passes = describe_passes(scene, layer)
    item.pass_alpha_threshold = layer.pass_alpha_threshold
    if scene.world:
        mist = scene.world.mist_settings
        item.mist_start, item.mist_depth = mist.start, mist.depth
        item.mist_falloff = _MIST_POWERS[mist.falloff]
    elif layer.use_pass_mist:
        item.mist_start, item.mist_depth, item.mist_falloff = 0.0, 100.0, 1.0


def _layer_samples(cycles: bpy.types.PropertyGroup, layer: bpy.types.ViewLayer) -> int:
    if not layer.samples or cycles.use_layer_samples == "IGNORE":
        return cycles.samples
    is_bounded = cycles.use_layer_samples == "BOUNDED"
    return min(layer.samples, cycles.samples) if is_bounded else layer.samples


def frame_samples(depsgraph: bpy.types.Depsgraph) -> int | None:
    """The samples of the whole frame, if this render takes only a part of them."""
    cycles = depsgraph.scene_eval.cycles
    is_part = sample_part() or getattr(cycles, "use_sample_subset", False)
    return _layer_samples(cycles, depsgraph.view_layer_eval) if is_part else None


def _render_settings(
    depsgraph: bpy.types.Depsgraph, width: int, height: int, border: kiln.Rect, samples: int
) -> kiln.Settings:
    scene, layer = depsgraph.scene_eval, depsgraph.view_layer_eval
    cycles, item = scene.cycles, _shared_settings(scene, width, height, border)
    item.samples, item.time_limit = samples, cycles.time_limit
    _limit_textures(item, scene, "_render")
    _set_adaptive(item, cycles, "")
    _set_fast_gi(item, scene, layer.world_override or scene.world, cycles.ao_bounces_render)
    if not hasattr(cycles, "use_sample_subset"):
        item.sample_offset = cycles.sample_offset
    elif cycles.use_sample_subset:
        item.sample_offset = cycles.sample_offset
        if item.sample_offset >= item.samples:
            raise SyncError(
                f"the sample subset starts at {item.sample_offset}, "
                f'but the layer "{name_of(layer)}" has only {item.samples} samples'
            )
        item.samples = min(cycles.sample_subset_length, item.samples - item.sample_offset)
    if cycles.use_auto_tile or blender_has("AlwaysTiles"):
        item.tile_size = cycles.tile_size
    return item


def final_settings(
    depsgraph: bpy.types.Depsgraph, width: int, height: int, border: kiln.Rect
) -> kiln.Settings:
    scene, layer = depsgraph.scene_eval, depsgraph.view_layer_eval
    all_samples = _layer_samples(scene.cycles, layer)
    item = _render_settings(depsgraph, width, height, border, all_samples)
    item.motion_blur = scene.render.use_motion_blur and layer.use_motion_blur
    if item.motion_blur and denoises_over_time(scene):
        item.shutter_frames = scene.render.motion_blur_shutter
    item.blue_noise = _has_blue_noise(scene)
    if scene.cycles.use_animated_seed and denoises_over_time(scene):
        _let_seed_drift(item, scene)
    _set_passes(item, scene, layer)
    if part := sample_part():
        part.narrow(item)
    item.adaptive_threshold *= math.sqrt(item.samples / all_samples)
    return item


def bake_settings(depsgraph: bpy.types.Depsgraph, width: int, height: int) -> kiln.Settings:
    """As in Cycles, a view layer's own samples and passes do not count."""
    samples = depsgraph.scene_eval.cycles.samples
    return _render_settings(depsgraph, width, height, kiln.Rect(), samples)


def viewport_settings(
    scene: bpy.types.Scene, width: int, height: int, border: kiln.Rect
) -> kiln.Settings:
    item = _shared_settings(scene, width, height, border)
    item.samples = scene.cycles.preview_samples or MAX_SAMPLES
    item.blue_noise = _has_blue_noise(scene)
    _set_adaptive(item, scene.cycles, "preview_")
    _set_fast_gi(item, scene, scene.world, scene.cycles.ao_bounces)
    item.volume_step_rate = scene.cycles.volume_preview_step_rate
    _limit_textures(item, scene, "")
    return item
