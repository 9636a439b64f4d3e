"""What the tests that run inside Blender share, and the script that runs one file of them.

    blender -P inside.py -- FILE RESULTS.json [NAME ...]

Each `test_` function starts from an empty file. In a window it is a generator, which yields to
let Blender draw.
"""

import contextlib
import importlib
import json
import os
import runpy
import sys
import tempfile
import traceback
from pathlib import Path

import bpy
import numpy as np

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = [str(HERE), str(HERE.parent / "parity"), str(HERE.parent / "parity/cases")]

import write_access  # noqa: E402

import stage  # noqa: E402

ADDON = "bl_ext.user_default.kiln"
RED, GREEN, BLUE, BLACK = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)


def addon(module=""):
    return importlib.import_module(f"{ADDON}.{module}".rstrip("."))


def enable():
    bpy.ops.preferences.addon_enable(module=ADDON)


def start_scene():
    """Empty and black, with a camera that looks down on the square from -4 to 4."""
    if bpy.app.background:
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene = bpy.context.scene
    stage.assign(scene.render, engine="KILN", resolution_x=32, resolution_y=32, dither_intensity=0)
    stage.assign(
        scene.cycles, samples=2, preview_samples=2, use_denoising=False, pixel_filter_type="BOX"
    )
    # Tests rely on many samples to make a render last.
    stage.assign(scene.cycles, use_adaptive_sampling=False, use_preview_adaptive_sampling=False)
    scene.view_settings.view_transform = "Standard"
    camera = stage.assign(bpy.data.cameras.new("Camera"), type="ORTHO", ortho_scale=8)
    scene.camera = stage.link(camera, name="Camera", location=(0, 0, 10))
    return scene


def glow(colour):
    return stage.surface("Emission", {"Color": (*colour, 1)})


def glow_from(kind, output=0, **properties):
    look = stage.material()
    source = stage.node(look, kind, **properties).outputs[output]
    return stage.finish(look, "Emission", {"Color": source})


def tile(look, x=0, y=0, name="Tile"):
    """A square, 2 wide, with UVs."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [], [(0, 1, 2, 3)])
    mesh.uv_layers.new()
    mesh.materials.append(glow(look) if isinstance(look, tuple) else look)
    return stage.link(mesh, name=name, location=(x, y, 0))


def fill(image, colour):
    image.pixels.foreach_set(np.tile(np.float32([*colour, 1]), len(image.pixels) // 4))
    image.update()
    return image


def filled(colour, **options):
    return fill(bpy.data.images.new("Picture", 4, 4, **options), colour)


def folder():
    return Path(tempfile.mkdtemp(dir=bpy.app.tempdir))


def write_png(path, colour):
    image = filled(colour)
    stage.assign(image, filepath_raw=str(path), file_format="PNG").save()
    bpy.data.images.remove(image)
    return str(path)


def sequence(*colours):
    """A material that glows with an image file for each frame."""
    place = folder()
    paths = [write_png(place / f"frame{i + 1}.png", colour) for i, colour in enumerate(colours)]
    image = stage.assign(bpy.data.images.load(paths[0]), source="SEQUENCE")
    look = glow_from("TexImage", image=image)
    user = look.node_tree.nodes["Image Texture"].image_user
    stage.assign(user, frame_duration=len(colours), use_auto_refresh=True)
    return look


def load_pixels(path):
    """Bottom row first."""
    image = bpy.data.images.load(str(path))
    pixels = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(pixels)
    pixels = pixels.reshape(image.size[1], image.size[0], 4)
    bpy.data.images.remove(image)
    return pixels


def render_result():
    scene, path = bpy.context.scene, folder() / "result.exr"
    stage.assign(
        scene.render.image_settings, file_format="OPEN_EXR", color_mode="RGBA", color_depth="32"
    )
    bpy.data.images["Render Result"].save_render(str(path), scene=scene)
    return load_pixels(path)


def render(**options):
    bpy.ops.render.render(**options)
    return render_result()


def assert_colour(pixels, colour, x=0, y=0):
    """At a point of the square that start_scene()'s camera sees."""
    height, width = pixels.shape[:2]
    found = pixels[int((y + 4) / 8 * height), int((x + 4) / 8 * width), :3]
    assert np.allclose(found, colour, atol=0.01), f"{found} instead of {colour} at {x}, {y}"


def assert_looks_as_in_cycles(scene, looks, tolerance=0.004, warnings=()):
    """Shows each named material on a square, and compares the centres of its 8 x 8 pixels.

    `warnings` has a word from each one that the render must give.
    """
    for obj in [obj for obj in scene.objects if obj.name.startswith("Sample")]:
        bpy.data.objects.remove(obj)
    for look, centre in zip(looks.values(), stage.grid(scene, len(looks)), strict=True):
        tile(look, *centre[:2], name="Sample")
    side = round(scene.camera.data.ortho_scale / 2)
    stage.assign(scene.render, resolution_x=8 * side, resolution_y=8 * side)
    stage.assign(scene.cycles, pixel_filter_type="GAUSSIAN", filter_width=0.01, samples=1)
    pictures = []
    for scene.render.engine in ("CYCLES", "KILN"):
        pixels = render()[..., :3].reshape(side, 8, side, 8, 3)
        pictures.append(pixels.swapaxes(1, 2).reshape(-1, 64, 3))
    assert pictures[0].max() > 0.01
    faults = []
    for name, theirs, ours in zip(looks, *pictures, strict=False):
        excess = np.abs(ours - theirs).max(axis=1) - tolerance * (1 + np.abs(theirs).max(axis=1))
        if not excess.max() <= 0:
            faults.append(f"{name}: {ours[excess.argmax()]} for {theirs[excess.argmax()]}")
    given = addon("render.outcome").latest.warnings
    faults += [text for text in given if not any(word in text for word in warnings)]
    faults += [f"no warning of {word}" for word in warnings if word not in "".join(given)]
    assert not faults, "\n".join(faults)


@contextlib.contextmanager
def raises(text):
    try:
        yield
    except RuntimeError as error:
        assert text in str(error), error
    else:
        raise AssertionError(f"no error about {text!r}")


@contextlib.contextmanager
def replaced(owner, name, value):
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


def variables(**values):
    return replaced(os, "environ", os.environ | values)


def both_ways():
    """Kiln reads the files, if it can; then Blender decodes them."""
    runtime = addon("runtime")
    for reads_files in {runtime.reads_image_files(), False}:
        runtime.renderer.forget_images()
        with replaced(runtime, "_image_module_loads", reads_files):
            yield


def is_shown(panel, context):
    """As Blender does, this asks a panel only when its parent shows."""
    parent = getattr(bpy.types, getattr(panel, "bl_parent_id", ""), None)
    return (parent is None or is_shown(parent, context)) and panel.poll(context)


class Skip(Exception):
    pass


def require_image_module():
    """Only a GPU's host may have been left without OpenImageIO."""
    is_built = any(Path(addon().__file__).parent.rglob("*kiln_image.*"))
    if not is_built and os.environ.get("KILN_DEVICE", "cpu") != "cpu":
        raise Skip("this build has no image module")
    assert addon("runtime").reads_image_files(), "the image module does not load"


def run_tests(path, results_path, *chosen):
    enable()
    results, module = {}, runpy.run_path(path)
    for name in chosen or [name for name in module if name.startswith("test_")]:
        try:
            scene = start_scene() if bpy.app.background else (yield from module["start_window"]())
            yield from module[name](scene) or ()
            results[name] = ["passed", ""]
        except Skip as reason:
            results[name] = ["skipped", str(reason)]
        except Exception:
            results[name] = ["failed", traceback.format_exc()]
        Path(results_path).write_text(json.dumps(results))


def try_to_quit():
    """False if a render thread, such as a preview's, has just forbidden writes."""
    try:
        bpy.ops.wm.quit_blender()
    except RuntimeError as error:
        if "can't modify blend data" not in str(error):
            raise
        return False
    return True


def run_in_window(steps):
    def advance():
        try:
            write_access.allow()
            if next(steps, "done") and try_to_quit():
                return None
        except BaseException:  # Blender would print it and stay open.
            traceback.print_exc()
            os._exit(1)
        return 0.01

    write_access.register()
    bpy.context.preferences.view.show_splash = False
    bpy.context.preferences.view.use_save_prompt = False
    bpy.app.timers.register(advance, persistent=True)


if __name__ == "__main__":
    import inside  # The tests import this file too, and must share its classes.

    steps = inside.run_tests(*sys.argv[sys.argv.index("--") + 1 :])
    if bpy.app.background:
        list(steps)
        start_scene()  # The bpy 4.2 module crashes on exit while a test's handler is left.
    else:
        run_in_window(steps)
