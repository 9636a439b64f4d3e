"""Runs inside Blender for job.py: renders frames of the shot, and notes what each one took."""

import ctypes
import json
import sys
import time
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import bpy

TESTS = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path[:0] = map(str, (TESTS / "bench", TESTS / "blender", TESTS / "parity/cases"))

from cycles_gpu import use_cuda  # noqa: E402
from processes import resident_megabytes  # noqa: E402

from stage import assign  # noqa: E402

ADDON = "bl_ext.user_default.kiln"


def main():
    job = json.loads(sys.argv[-1])
    bpy.ops.preferences.addon_enable(module=ADDON)
    bpy.ops.wm.open_mainfile(filepath=job["shot"])
    scene, out = bpy.context.scene, Path(job["out"])
    assign(scene.cycles, seed=job["seed"], denoising_use_gpu=job["gpu"])
    if job["gpu"]:
        use_cuda(scene)
    assign(scene.kiln, **job["settings"])
    times, megabytes = [], []

    def note_frame(*_):
        times.append(time.perf_counter())
        ctypes.CDLL(None).malloc_trim(0)  # With any engine, the heap keeps pages of old frames.
        megabytes.append(resident_megabytes())

    bpy.app.handlers.render_write.append(note_frame)
    assign(scene, frame_start=job["frames"][0], frame_end=job["frames"][-1])
    for engine in job["engines"]:  # Only the last one's frames stay.
        assign(scene.render, engine=engine, filepath=f"{out}/")
        times[:], megabytes[:] = [time.perf_counter()], []
        assert bpy.ops.render.render(animation=True) == {"FINISHED"}
    bpy.app.handlers.render_write.remove(note_frame)
    report = import_module(f"{ADDON}.render.report")
    entries = report.check([scene], animation=True) if job["wants_report"] else []
    notes = {
        "seconds": [after - before for before, after in pairwise(times)],
        "megabytes": megabytes,
        "differences": [entry.difference.message for entry in entries],
    }
    (out / "notes.json").write_text(json.dumps(notes))


main()
