"""Runs inside Blender for animations.py: renders a shot as an animation, and stores its frames."""

import json
import sys
import tempfile
import time
from pathlib import Path

import bpy
import numpy as np

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = map(str, (HERE, HERE.parent, HERE.parents[1] / "parity/cases"))

from cycles_gpu import use_cuda  # noqa: E402
from shots import SHOTS  # noqa: E402

from stage import assign, reset  # noqa: E402

SHOT_FRAMES = 24


def channels_of(path, names):
    """From whichever parts of a multilayer file have them."""
    bpy.utils.expose_bundled_modules()
    import OpenImageIO

    found, source = {}, OpenImageIO.ImageInput.open(str(path))
    part = 0
    while source.seek_subimage(part, 0):
        pixels = source.read_image(part, 0, 0, source.spec().nchannels, "float")
        for index, name in enumerate(source.spec().channelnames):
            found[name.partition(".")[2]] = pixels[..., index]
        part += 1
    source.close()
    return np.stack([found[name] for name in names], axis=-1)


def prepared(job):
    scene = assign(reset(), frame_end=SHOT_FRAMES)
    bpy.ops.preferences.addon_enable(module="bl_ext.user_default.kiln")
    SHOTS[job["shot"]](scene)
    first = 1 + (SHOT_FRAMES - job["frames"]) // 2
    assign(scene, frame_start=first, frame_end=first + job["frames"] - 1)
    scene.kiln.temporal_denoising = job.get("temporal", False)
    size = job["size"]
    assign(scene.render, engine=job["engine"], resolution_x=size, resolution_y=size * 9 // 16)
    output = scene.render.image_settings
    if hasattr(output, "media_type"):
        output.media_type = "MULTI_LAYER_IMAGE"
    assign(output, file_format="OPEN_EXR_MULTILAYER", color_depth="32", exr_codec="NONE")
    is_denoised = job["kind"] == "denoised"
    assign(scene.cycles, samples=job["samples"], seed=job.get("seed", 0))
    scene.cycles.use_animated_seed = not job.get("fixed_seed")
    assign(scene.cycles, use_denoising=is_denoised, use_adaptive_sampling=is_denoised)
    assign(scene.cycles, denoiser="OPENIMAGEDENOISE", denoising_use_gpu=job["gpu"])
    if "steering_threshold" in job:
        scene.kiln.steer_by_denoiser = scene.view_layers[0].cycles.pass_debug_sample_count = True
        scene.cycles.adaptive_threshold = job["steering_threshold"]
    if job["kind"] == "motion":
        scene.render.use_motion_blur, scene.view_layers[0].use_pass_vector = False, True
    if job["gpu"]:
        use_cuda(scene)
    return scene


def main():
    job = json.loads(sys.argv[-1])
    scene = prepared(job)
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/"
        start = time.perf_counter()
        assert bpy.ops.render.render(animation=True) == {"FINISHED"}
        seconds = time.perf_counter() - start
        files = sorted(Path(folder).glob("*.exr"))
        if job["kind"] == "motion":  # Blender's Y points up.
            frames = [channels_of(file, ("Vector.Y", "Vector.X")) * (-1, 1) for file in files]
        else:
            frames = [channels_of(file, [f"Combined.{each}" for each in "RGB"]) for file in files]
        samples = job["samples"]
        if "steering_threshold" in job:
            samples *= np.mean([channels_of(file, ["Debug Sample Count.X"]) for file in files])
    np.savez(job["out"], frames=frames, seconds=seconds, samples=samples)


main()
