"""Runs inside Blender: renders each .blend twice, with two seeds, and stores pixels and times.

Called by comparison.py with one argument, a JSON job.
"""

import json
import os
import sys
import time

import bpy
import numpy as np

ADDON = "bl_ext.user_default.kiln"


def use_cycles_on_gpu(scene: bpy.types.Scene) -> None:
    preferences = bpy.context.preferences.addons["cycles"].preferences
    preferences.compute_device_type = "CUDA"
    preferences.refresh_devices()
    for device in preferences.devices:
        device.use = device.type == "CUDA"
    if not any(device.use for device in preferences.devices):
        raise RuntimeError("Cycles finds no CUDA device")
    scene.cycles.device = "GPU"


def configure(scene: bpy.types.Scene, job: dict) -> None:
    """Changes only size, sampling and output; everything else stays as the file has it."""
    render, cycles = scene.render, scene.cycles
    scale = job["size"] / max(render.resolution_x, render.resolution_y)
    render.resolution_x = max(8, round(render.resolution_x * scale))
    render.resolution_y = max(8, round(render.resolution_y * scale))
    render.resolution_percentage = 100
    render.engine = job["engine"]
    render.threads_mode = "AUTO"
    render.use_compositing = render.use_sequencer = render.use_freestyle = False
    render.use_persistent_data = render.use_stamp = False
    if hasattr(render.image_settings, "media_type"):
        render.image_settings.media_type = "IMAGE"
    render.image_settings.file_format = "OPEN_EXR"
    render.image_settings.color_mode = "RGBA"
    render.image_settings.color_depth = "32"
    render.image_settings.exr_codec = "NONE"
    cycles.samples = job["samples"]
    cycles.time_limit = 0
    cycles.use_denoising = cycles.use_animated_seed = False
    cycles.use_adaptive_sampling = job["threshold"] > 0
    cycles.adaptive_threshold, cycles.adaptive_min_samples = job["threshold"], 0
    cycles.device = "CPU"
    for layer in scene.view_layers:
        layer.samples = 0
    if job["gpu"] and job["engine"] == "CYCLES":
        use_cycles_on_gpu(scene)


def render_once(scene: bpy.types.Scene, seed: int, exr: str) -> tuple[np.ndarray, float]:
    scene.cycles.seed = seed
    start = time.perf_counter()
    bpy.ops.render.render()
    seconds = time.perf_counter() - start
    bpy.data.images["Render Result"].save_render(exr, scene=scene)
    image = bpy.data.images.load(exr)
    pixels = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(pixels)
    pixels = pixels.reshape(image.size[1], image.size[0], 4)[::-1]
    bpy.data.images.remove(image)
    os.remove(exr)
    return pixels, seconds


def render_file(job: dict, blend: str, out: str) -> None:
    bpy.ops.wm.open_mainfile(filepath=blend, load_ui=False, use_scripts=False)
    scene = bpy.context.scene
    configure(scene, job)
    if job["tweak"]:
        exec(job["tweak"], {"bpy": bpy, "scene": scene})
    renders = [render_once(scene, seed, out + ".exr") for seed in job["seeds"]]
    pixels, seconds = zip(*renders, strict=True)
    outcome = sys.modules.get(f"{ADDON}.render.outcome")
    warnings = outcome and outcome.latest.warnings
    np.savez(out, pixels=pixels, seconds=seconds, warnings=warnings or [])


def main() -> None:
    job = json.loads(sys.argv[-1])
    if job["engine"] == "KILN":
        bpy.ops.preferences.addon_enable(module=ADDON)
    for blend, out in job["files"]:
        render_file(job, blend, out)


main()
