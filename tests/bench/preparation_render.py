"""Runs inside Blender for preparation.py: renders a file with one engine, and saves figures."""

import gc
import json
import os
import sys
import time
from pathlib import Path

import bpy
import numpy as np

sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
sys.path[:0] = map(str, (HERE, HERE.parent / "blender"))

import inside  # noqa: E402
from cycles_gpu import use_cuda  # noqa: E402
from live import LiveSync  # noqa: E402
from processes import workers  # noqa: E402

from stage import assign  # noqa: E402


def read_arrays(data):
    arrays = [(data.attributes["position"].data, "vector", np.float32, 3)]
    if isinstance(data, bpy.types.Mesh):
        arrays += [
            (data.attributes[".corner_vert"].data, "value", np.int32, 1),
            (data.loop_triangles, "loops", np.uint32, 3),
            (data.loop_triangle_polygons, "value", np.int32, 1),
            (data.vertex_normals, "vector", np.float32, 3),
        ]
    for collection, name, dtype, width in arrays:
        collection.foreach_get(name, np.empty(len(collection) * width, dtype))


def read_hair(obj):
    for system in obj.particle_systems:
        first, keys = len(system.particles), range((1 << system.settings.render_step) + 1)
        place = system.co_hair
        for number in range(first, first + len(system.child_particles)):
            for key in keys:
                place(obj, particle_no=number, step=key)


class Floor(bpy.types.RenderEngine):
    """Fetches each instance's data, matrix and id, and each geometry's arrays. It keeps none."""

    bl_idname = bl_label = "FLOOR"
    seconds = 0.0

    def render(self, depsgraph):
        gc.disable()
        start, geometries = time.process_time(), set()
        for instance in depsgraph.object_instances:
            geometries.add((instance.object.data, instance.matrix_world, instance.random_id)[0])
        for data in geometries:
            if isinstance(data, bpy.types.Mesh | bpy.types.Curves):
                read_arrays(data)
        for obj in depsgraph.objects:
            read_hair(obj)
        Floor.seconds += time.process_time() - start
        gc.enable()


def first_picture(scene):
    """As a switch to Rendered does it. Returns what must live until the memory is read."""
    kiln, size = inside.addon("binding"), scene.render.resolution_x
    viewport = kiln.Viewport(inside.addon("package").library())
    sync = LiveSync().sync
    settings = inside.addon("sync.settings").viewport_settings(scene, size, size, kiln.Rect())
    to_world = inside.addon("sync.common").rows(scene.camera.matrix_world)
    sync.set_view(kiln.Camera(to_world=to_world), settings, None)
    viewport.restart(sync.scene)
    while (state := viewport.poll(1)).picture is None:
        assert not state.error, state.error
    viewport.pause()
    return viewport, sync


def processes():
    return [Path(f"/proc/{process}") for process in (os.getpid(), *workers())]


def cpu_seconds():
    ticks = (
        int(n) for p in processes() for n in (p / "stat").read_text().split(")")[-1].split()[11:13]
    )
    return sum(ticks) / os.sysconf("SC_CLK_TCK")


def peak_mebibytes():
    """The sum of each process's own peak, which need not come at the same time."""
    lines = (line for p in processes() for line in (p / "status").read_text().splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM:")) / 1024


def main():
    blend, engine, pixels, samples, figures = sys.argv[-5:]
    bpy.utils.register_class(Floor)
    if engine in {"KILN", "VIEWPORT"}:
        inside.enable()
    bpy.ops.wm.open_mainfile(filepath=blend)
    scene = bpy.context.scene
    assign(scene.render, resolution_x=int(pixels), resolution_y=int(pixels), filepath="//frames/")
    scene.render.engine = "KILN" if engine == "VIEWPORT" else engine
    assign(scene.cycles, samples=int(samples), preview_samples=int(samples))
    if engine == "CYCLES" and os.environ["KILN_DEVICE"] == "cuda":
        use_cuda(scene)
    if engine == "VIEWPORT":
        bpy.context.evaluated_depsgraph_get()  # A window has evaluated the scene before.
    cpu, start = cpu_seconds(), time.perf_counter()
    if engine == "VIEWPORT":
        _kept = first_picture(scene)
    else:
        bpy.ops.render.render(animation=scene.frame_end > 1)
    found = {"seconds": time.perf_counter() - start, "cpu": cpu_seconds() - cpu}
    found |= {"mebibytes": peak_mebibytes(), "floor": Floor.seconds}
    Path(figures).write_text(json.dumps(found))


main()
