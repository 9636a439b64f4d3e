"""Times how soon each frame of a camera fly-through starts, with and without Persistent Data.

    python-with-bpy fly_through.py -- ZIP FILE.blend
    blender -b --factory-startup -P fly_through.py -- ZIP FILE.blend

A frame's start runs from Blender's render_pre, which includes its evaluation, to the first sample.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import bpy

TESTS = Path(__file__).resolve().parents[1]
sys.dont_write_bytecode = True
sys.path[:0] = [str(TESTS / "blender"), str(TESTS.parent / "build_files")]

import inside  # noqa: E402

import render_picture  # noqa: E402

FRAMES = 10


def fly(scene):
    for frame in (1, FRAMES):
        scene.camera.keyframe_insert("location", frame=frame)
        scene.camera.location *= 0.8
    scene.frame_start, scene.frame_end = 1, FRAMES


def starts():
    kiln, began, seconds = inside.addon("binding"), [], []
    render = kiln.Session.render

    def watched(session, scene, on_progress, **options):
        def note(progress):
            if progress.phase == kiln.Phase.RENDERING and began:
                seconds.append(time.perf_counter() - began.pop())
            on_progress(progress)

        return render(session, scene, on_progress=note, **options)

    bpy.app.handlers.render_pre.append(lambda *_: began.append(time.perf_counter()))
    with inside.replaced(kiln.Session, "render", watched):
        bpy.ops.render.render(animation=True)
    bpy.app.handlers.render_pre.pop()
    return seconds


def main():
    addon, blend = sys.argv[-2:]
    bpy.ops.wm.open_mainfile(filepath=blend, load_ui=False)
    with tempfile.TemporaryDirectory() as folder:
        render_picture.enable_extension(Path(addon), folder)
        inside.ADDON = f"bl_ext.{render_picture.REPOSITORY}.kiln"
        scene = bpy.context.scene
        scene.render.engine, scene.render.filepath = "KILN", f"{folder}/frame"
        scene.render.use_compositing = scene.cycles.use_denoising = False
        scene.cycles.samples = 1
        fly(scene)
        results = {}
        for is_on in (False, True):
            scene.render.use_persistent_data = is_on
            results[is_on] = starts()
    for is_on, (first, *later) in results.items():
        print(
            f"Persistent Data {'on' if is_on else 'off'}: the first frame starts in {first:.3f} s,"
            f" later ones in {statistics.median(later):.3f} s (at most {max(later):.3f} s)"
        )


main()
