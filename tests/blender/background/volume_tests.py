"""Volumes whose light is known exactly."""

import math

import bpy
from inside import Skip, render, tile

from stage import finish, material, node, shape


def test_a_dense_sheet_in_a_large_box_is_not_stepped_over(scene):
    if bpy.app.version < (5, 0):
        raise Skip("Cycles stepped over it too")
    tile((1, 1, 1)).scale = (5, 5, 1)
    look = material()
    height = node(look, "SeparateXYZ", {0: node(look, "NewGeometry")}).outputs["Z"]
    inside = node(look, "Math", {0: height, 1: 2.0, 2: 0.1}, operation="COMPARE")
    density = node(look, "Math", {0: inside}, operation="MULTIPLY")
    finish(look, "VolumeAbsorption", {"Color": (0, 0, 0, 1), "Density": density})
    shape("cube", look, location=(0, 0, 2), scale=(50, 50, 1))
    scene.render.use_persistent_data = True
    for extinction in (0.5, 10):  # An edit must not keep the steps that suited the thin one.
        density.inputs[1].default_value = extinction
        found = render()[..., :3].mean()
        assert abs(found - math.exp(-0.2 * extinction)) < 0.01, (extinction, found)
