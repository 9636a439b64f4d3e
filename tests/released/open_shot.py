"""Runs inside Blender: renders cf40eb8's .blend file, and looks for that release's properties."""

import json
import sys
from pathlib import Path

import bpy

ADDON = "bl_ext.user_default.kiln"


def assert_has(rna, released):
    assert released.items() <= {each.identifier: each.type for each in rna.properties}.items()


bpy.ops.preferences.addon_enable(module=ADDON)
bpy.ops.wm.open_mainfile(filepath=sys.argv[-1])
settings = bpy.context.scene.kiln
assert (settings.use_checkpoints, settings.strict, settings.checkpoint_seconds) == (True, True, 5)
names = json.loads((Path(__file__).with_name("cf40eb8") / "addon.json").read_text())
assert_has(settings.bl_rna, names["scene"])
assert_has(bpy.context.preferences.addons[ADDON].preferences.bl_rna, names["preferences"])
for operator, properties in names["operators"].items():
    assert_has(getattr(bpy.ops.kiln, operator).get_rna_type(), properties)
assert bpy.ops.render.render() == {"FINISHED"}
