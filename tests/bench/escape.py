"""Times how soon Esc ends the render of a heavy scene, at moments all through it.

python-with-bpy escape.py -- ZIP
blender -b --factory-startup -P escape.py -- ZIP
"""

import sys
import tempfile
import time
from pathlib import Path

import bpy

TESTS = Path(__file__).resolve().parents[1]
sys.dont_write_bytecode = True
sys.path[:0] = map(str, (TESTS / "blender", TESTS / "parity/cases", TESTS.parent / "build_files"))

import inside  # noqa: E402

import render_picture  # noqa: E402
from props import textured  # noqa: E402
from stage import assign, reset, studio  # noqa: E402

MOMENTS = 10


def heavy_scene():
    """One mesh of 8 million triangles with a painted 8K texture, in a denoised frame."""
    scene = reset()
    studio(scene)
    image = bpy.data.images.new("Painted", 8192, 8192)
    image.pixels[0] = 1
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=2000, y_subdivisions=2000, location=(0, 0, 1))
    bpy.context.object.data.materials.append(textured(image))
    assign(scene.render, resolution_x=640, resolution_y=360)
    assign(scene.cycles, samples=2, use_denoising=True)
    return scene


def render(press_after):
    """Returns the seconds that it took, and the status line at the press."""
    final, line = inside.addon("render.final").FinalRender, inside.addon("render.status_line")
    run, show, began, ended, shown = final.run, line.StatusLine.show, [], [], [""]

    def is_pressed(_=None):
        return time.perf_counter() - began[0] >= press_after

    def timed(self, *arguments):
        began.append(time.perf_counter())
        run(self, *arguments)
        ended.append(time.perf_counter())

    def noted(self, text, **options):
        if not is_pressed():
            shown.append(text)
        show(self, text, **options)

    with (
        inside.replaced(final, "run", timed),
        inside.replaced(final, "_is_stopped", is_pressed),
        inside.replaced(line.StatusLine, "show", noted),
    ):
        bpy.ops.render.render()
    return ended[0] - began[0], shown[-1]


def main():
    scene = heavy_scene()
    with tempfile.TemporaryDirectory() as folder:
        render_picture.enable_extension(Path(sys.argv[-1]), folder)
        inside.ADDON = f"bl_ext.{render_picture.REPOSITORY}.kiln"
        scene.render.engine = "KILN"
        whole, _ = render(float("inf"))
        moments = [whole * (i / MOMENTS) ** 2 for i in range(1, MOMENTS)]
        results = [(moment, *render(moment)) for moment in moments]
    for moment, seconds, status in results:
        print(f"Esc at {moment:5.1f} of {whole:.1f} s took {seconds - moment:.2f} s: {status}")


main()
