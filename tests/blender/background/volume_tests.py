"""Volumes whose light is known exactly."""

import itertools
import math

import bpy
from inside import Skip, render, tile

from stage import finish, lamp, material, matte, node, shape
from textured_media import be_biased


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


def test_a_shadow_is_dimmed_by_every_slab_that_it_crosses(scene):
    tile(matte(1, 1, 1)).scale = (5, 5, 1)
    lamp("SUN", 3, location=(1, 0, 1), angle=0).rotation_euler = (0, math.pi / 4, 0)
    clear = render()[..., :3].mean()
    assert clear > 0.5
    constant = finish(material(), "VolumeAbsorption", {"Color": (0, 0, 0, 1), "Density": 0.1})
    textured = material()
    height = node(textured, "SeparateXYZ", {0: node(textured, "NewGeometry")}).outputs["Z"]
    density = node(textured, "Math", {0: height, 1: 0.1}, operation="MINIMUM")
    finish(textured, "VolumeAbsorption", {"Color": (0, 0, 0, 1), "Density": density})
    # Steps are exact here. Null collisions have noise, so for them the mean counts.
    ways = ((constant, False), (textured, False), (textured, True))
    for (look, has_steps), spacing in itertools.product(ways, (1.5, 1)):  # At 1 they touch.
        slabs = []
        if has_steps:
            be_biased(scene)
        for count in range(1, 10):
            above_the_camera = (0, 0, 16 + spacing * count)
            slabs.append(shape("cube", look, location=above_the_camera, scale=(64, 64, 0.5)))
            passed = render()[..., :3] / clear
            expected = math.exp(-0.1 * count * math.sqrt(2))
            errors = (passed if look == constant or has_steps else passed.mean()) - expected
            assert abs(errors).max() < 0.005, (spacing, count, passed.mean(), expected)
        bpy.data.batch_remove(slabs)
