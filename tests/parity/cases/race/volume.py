"""Procedural smoke and a spot light, in a haze."""

import random

import bpy

from .blocks import add_box, add_node, add_object, add_shaded, add_sun, principled, start_scene


def build(rng: random.Random) -> None:
    start_scene((0, -11, 3.5), (0, 0, 1.8), 36, (0.1, 0.12, 0.18))
    bpy.context.scene.cycles.volume_bounces = 2
    add_sun((0.5, 0.7, -1), 1.5)
    add_box((-30, -30, -1), (30, 30, 0), principled((0.4, 0.4, 0.4), 0.6))
    spot = bpy.data.lights.new("spot", "SPOT")
    spot.energy, spot.spot_size, spot.color = 6000, 0.7, (1, 0.7, 0.4)
    add_object(spot, (0, 0, 7))

    def smoke(tree: bpy.types.NodeTree) -> bpy.types.Node:
        noise = add_node(tree, "TexNoise", {"Scale": rng.uniform(3, 5), "Detail": 4})
        density = add_node(tree, "MapRange", {0: noise.outputs[0], 1: 0.5, 2: 0.65, 4: 6})
        return add_node(
            tree, "VolumePrincipled", {"Density": density.outputs[0], "Anisotropy": 0.3}
        )

    def haze(tree: bpy.types.NodeTree) -> bpy.types.Node:
        return add_node(tree, "VolumeScatter", {"Density": 0.03})

    for x in (-3.3, 3.3):
        add_shaded("uv_sphere", "Volume", smoke, radius=1.8, location=(x, 0, 2))
    add_shaded("cube", "Volume", haze, size=16, location=(0, 2, 7.5))
    for _ in range(12):
        x, y = rng.uniform(-1.5, 1), rng.uniform(-2, 3)
        add_box(
            (x, y, 0), (x + 0.4, y + 0.4, rng.uniform(0.5, 3)), principled((0.7, 0.6, 0.5), 0.4)
        )
