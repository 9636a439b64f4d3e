"""60 different materials of 15 to 40 nodes."""

import math
import random

import bpy
from bpy.types import Material, NodeSocket, NodeTree

from .blocks import (
    Triple,
    add_box,
    add_node,
    add_object,
    add_sun,
    add_surface,
    lathe,
    node_tree,
    principled,
    random_color,
    start_scene,
)


def add_pattern(rng: random.Random, tree: NodeTree, position: NodeSocket) -> NodeSocket:
    """One texture node, with values of about 0 to 1."""
    kind = rng.choice(["TexNoise", "TexNoise", "TexVoronoi", "TexVoronoi", "TexWave"])
    node = add_node(tree, kind, {"Vector": position, "Scale": rng.uniform(2, 12)})
    if kind == "TexVoronoi":
        node.feature = rng.choice(["F1", "F1", "F2", "SMOOTH_F1", "DISTANCE_TO_EDGE"])
        return node.outputs["Distance"]
    node.inputs["Detail"].default_value = rng.randint(1, 6)
    node.inputs["Distortion"].default_value = rng.choice([0, rng.uniform(0.5, 3)])
    return node.outputs[0 if kind == "TexNoise" else 1]


def add_ramp(tree: NodeTree, value: NodeSocket, colors: list[Triple]) -> NodeSocket:
    node = add_node(tree, "ValToRGB", {0: value})
    stops = node.color_ramp.elements
    stops.remove(stops[1])
    stops[0].position, stops[0].color = 0.15, (*colors[0], 1)
    for index, color in enumerate(colors[1:], 1):
        stops.new(0.15 + 0.7 * index / (len(colors) - 1)).color = (*color, 1)
    return node.outputs[0]


def procedural_material(rng: random.Random, node_count: int) -> Material:
    """A random graph of exactly node_count nodes, each of which reaches the output."""
    material = bpy.data.materials.new("procedural")
    tree = node_tree(material)

    def calculate(operation: str, *operands: NodeSocket | float) -> NodeSocket:
        return add_node(tree, "Math", dict(enumerate(operands)), operation=operation).outputs[0]

    turn = [rng.uniform(0, math.tau) for _ in range(3)]
    coordinates = add_node(tree, "TexCoord").outputs["Object"]
    position = add_node(tree, "Mapping", {"Vector": coordinates, "Rotation": turn}).outputs[0]
    value = height = add_pattern(rng, tree, position)
    color = add_ramp(tree, value, [random_color(rng, 0.05) for _ in range(4)])
    while (left := node_count - 4 - len(tree.nodes)) > 0:  # The last four nodes follow below.
        if left < 5:
            value = calculate("POWER", value, rng.uniform(0.85, 1.2))
            continue
        pattern = add_pattern(rng, tree, position)
        value = calculate(rng.choice(["ADD", "SUBTRACT", "MULTIPLY", "MAXIMUM"]), value, pattern)
        value = calculate("PINGPONG", value, rng.uniform(0.6, 1))
        layer = add_ramp(tree, value, [random_color(rng, 0.05) for _ in range(3)])
        inputs = {0: rng.uniform(0.15, 0.45), 6: color, 7: layer}  # Factor, colours A and B.
        blend = rng.choice(["MIX", "MIX", "OVERLAY", "SOFT_LIGHT"])
        color = add_node(tree, "Mix", inputs, data_type="RGBA", blend_type=blend).outputs[2]
        if len(tree.nodes) < 12:  # The bump follows the first two patterns.
            height = value
    bump = add_node(tree, "Bump", {"Height": height, "Strength": 0.6, "Distance": 0.02})
    roughness = calculate("MULTIPLY_ADD", value, 0.4, rng.uniform(0.1, 0.4))
    inputs = {"Base Color": color, "Roughness": roughness, "Normal": bump.outputs[0]}
    add_surface(tree, {**inputs, "Metallic": float(rng.random() < 0.25)})
    assert len(tree.nodes) == node_count
    return material


def build(rng: random.Random) -> None:
    start_scene((0, -6.2, 8.2), (0, -0.6, 0), 27, (0.5, 0.55, 0.65))
    add_sun((0.6, 0.5, -1), 3)
    node_counts = [15 + index * 25 // 59 for index in range(60)]
    rng.shuffle(node_counts)
    add_box((-30, -30, -1), (30, 30, -0.05), principled((0.3, 0.3, 0.3), 0.8))
    for index, node_count in enumerate(node_counts):
        material = procedural_material(rng, node_count)
        x, y = 1.1 * (index % 10 - 4.5), 1.2 * (index // 10 - 2.5)
        add_object(lathe(lambda t, angle: 0.45, 0.9, 48, material), (x, y, 0))
        add_box((x - 0.54, y - 0.59, -0.05), (x + 0.54, y + 0.59, 0), material)
