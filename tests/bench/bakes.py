"""Times two large bakes in Cycles on CUDA and in Kiln, and compares their pictures.

python-with-bpy bakes.py -- ZIP
blender -b --factory-startup -P bakes.py -- ZIP
"""

import sys
import time
from pathlib import Path

import bpy
import numpy as np

TESTS = Path(__file__).resolve().parents[1]
sys.dont_write_bytecode = True
sys.path[:0] = map(str, (TESTS / "bench", TESTS / "parity", TESTS / "parity/cases"))

from cycles_gpu import use_cuda  # noqa: E402

from baking import aim_at, blank_image, pixels_of, select  # noqa: E402
from stage import assign, ball, finish, material, matte, monkey, node, reset, studio  # noqa: E402

SIZE = 4096


def combined(scene):
    studio(scene)
    look = material()
    inputs = {"Base Color": node(look, "TexChecker"), "Roughness": node(look, "TexNoise")}
    head = monkey(finish(look, "BsdfPrincipled", inputs))
    head.modifiers.new("Smooth", "SUBSURF").render_levels = 3
    select(head)
    scene.cycles.samples = 256
    return "COMBINED", aim_at(head, blank_image(SIZE))


def normals(scene):
    """From 5 million triangles."""
    high, low = ball(matte(1, 1, 1)), ball(matte(1, 1, 1))
    bpy.ops.mesh.primitive_uv_sphere_add(segments=100, ring_count=98)
    high.data = bpy.context.object.data
    bpy.data.objects.remove(bpy.context.object)
    high.data.shade_smooth()
    assign(high.modifiers.new("Smooth", "SUBSURF"), levels=4, render_levels=4)
    bumps = assign(bpy.data.textures.new("Bumps", "CLOUDS"), noise_scale=0.05)
    assign(high.modifiers.new("Bumps", "DISPLACE"), texture=bumps, strength=0.03)
    high.data = bpy.data.meshes.new_from_object(
        high.evaluated_get(bpy.context.evaluated_depsgraph_get())
    )
    high.modifiers.clear()
    select(high, low)
    assign(scene.render.bake, use_selected_to_active=True, cage_extrusion=0.1)
    scene.cycles.samples = 16
    return "NORMAL", aim_at(low, blank_image(SIZE, is_data=True))


def main():
    for build in (combined, normals):
        scene = reset()
        bpy.ops.extensions.package_install_files(
            filepath=sys.argv[-1], repo="user_default", enable_on_install=True
        )
        use_cuda(scene)
        scene.cycles.use_adaptive_sampling = False
        kind, image = build(scene)
        seconds, pictures = {"CYCLES": [], "KILN": []}, {}
        for scene.render.engine in ("KILN", "CYCLES") * 2:
            start = time.perf_counter()
            assert bpy.ops.object.bake(type=kind) == {"FINISHED"}
            seconds[scene.render.engine].append(round(time.perf_counter() - start, 2))
            pictures[scene.render.engine] = (
                pixels_of(image).reshape(256, 16, 256, 16, 4).mean((1, 3))
            )
        error = np.abs(pictures["KILN"] - pictures["CYCLES"])
        speed_up = min(seconds["CYCLES"]) / seconds["KILN"][0]
        difference = f"blocks differ by {error.mean():.5f}, at most {error.max():.4f}"
        print(f"{kind}: {seconds} s, x{speed_up:.2f}; {difference}", flush=True)


main()
