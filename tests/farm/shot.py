"""Saves a small shot with two view layers: shot.py -- FILE. Its names are made to hurt a shell."""

import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "parity/cases"))

from props import chain  # noqa: E402
from stage import aim, assign, ball, link, matte, shape, studio  # noqa: E402

bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
scene = assign(bpy.context.scene, name="$(touch scene)", frame_end=3)
scene.camera = aim(link(bpy.data.cameras.new("Camera"), location=(0, -6, 3)))
studio(scene)
sphere = ball(matte(0.8, 0.3, 0.2))
for frame in (1, 5):
    sphere.location.x = frame / 2 - 1.5
    sphere.keyframe_insert("location", frame=frame)
# Blender leaks, and logs an error, if an add-on reads Cycles' settings of an instance.
chain(shape("cube", location=(2, 2, 1)), matte(0.2, 0.3, 0.8), ("MeshToPoints", {"Radius": 0.2}))
scene.view_layers[0].name = "`touch layer`.001"
scene.view_layers.new("Clay").material_override = matte(0.5, 0.5, 0.5)
scene.view_layers["Clay"].samples = 7
assign(scene.render, engine="CYCLES", resolution_x=48, resolution_y=32)
assign(scene.cycles, samples=10, use_denoising=False, use_adaptive_sampling=False)
bpy.ops.wm.save_as_mainfile(filepath=sys.argv[-1])
