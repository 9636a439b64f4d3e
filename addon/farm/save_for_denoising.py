"""For blender -P: makes the scene save what `kiln denoise` needs."""

import os
import runpy
from pathlib import Path

import bpy

runpy.run_path(str(Path(__file__).with_name("save_as_part.py")))
os.environ["KILN_TEMPORAL_DENOISING"] = "1"
for layer in bpy.context.scene.view_layers:
    layer.cycles.denoising_store_passes = True
