"""Renders the shot whole and in three parts, in stereo: render_parts.py -- FOLDER."""

import os
import runpy
import sys
from pathlib import Path

import bpy

folder = Path(sys.argv[-1])
sys.argv.append(str(folder / "shot.blend"))
runpy.run_path(str(Path(__file__).with_name("shot.py")))
bpy.ops.preferences.addon_enable(module="bl_ext.user_default.kiln")
runpy.run_path(str(Path(__file__).resolve().parents[2] / "addon/farm/save_as_part.py"))
scene = bpy.context.scene
scene.render.engine = "KILN"
scene.render.use_persistent_data = True  # So that Blender exits with a scene still kept.
layer = scene.view_layers[0]
for name in ("z", "normal", "object_index", "diffuse_direct", "diffuse_color", "mist", "uv"):
    setattr(layer, f"use_pass_{name}", True)


def render(name, part=""):
    os.environ["KILN_SAMPLE_PART"] = part
    scene.render.filepath = str(folder / name)
    bpy.ops.render.render(write_still=True)


layer.use_pass_cryptomatte_object = True
bpy.ops.kiln.export(filepath=str(folder / "shot.kiln"))
scene.view_layers[1].use = False
render("one layer.exr")
scene.view_layers[1].use = scene.render.use_multiview = True
render("whole.exr")
for number in (1, 2, 3):
    render(f"part{number}.exr", f"{number}/3")
scene.camera.delta_location.x = 1
render("moved.exr", "2/3")
