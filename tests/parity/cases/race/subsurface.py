"""Eight waxy heads of 250,000 triangles, with Burley and both random walks."""

import random

import bpy

from .blocks import add_box, add_node, add_shaded, add_sun, principled, start_scene


def build(rng: random.Random) -> None:
    start_scene((0, -9, 4), (0, 0, 0.9), 40, (0.3, 0.33, 0.4))
    add_sun((-0.4, -0.5, -1), 3)
    add_box((-30, -30, -1), (30, 30, 0), principled((0.3, 0.3, 0.3), 0.6))
    methods = ("RANDOM_WALK", "RANDOM_WALK_SKIN", "RANDOM_WALK", "BURLEY")
    for index in range(8):

        def wax(tree: bpy.types.NodeTree, method: str = methods[index % 4]) -> bpy.types.Node:
            colour = (rng.uniform(0.7, 0.95), rng.uniform(0.3, 0.8), rng.uniform(0.2, 0.7), 1)
            inputs = {"Base Color": colour, "Subsurface Weight": 1, "Subsurface Scale": 0.15}
            return add_node(tree, "BsdfPrincipled", inputs, subsurface_method=method)

        row, column = divmod(index, 4)
        head = add_shaded(
            "monkey", "Surface", wax, location=(2.4 * column - 3.9 + row, 3 * row - 1, 1 + row)
        )
        head.data.shade_smooth()
        head.modifiers.new("Smooth", "SUBSURF").render_levels = 4
