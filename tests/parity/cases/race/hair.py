"""Three furry balls: 150,000 wavy strands of 8 points, with the Principled Hair BSDF."""

import random

import bpy
import numpy as np

from .blocks import add_box, add_node, add_object, add_sun, node_tree, principled, start_scene


def fur(rng: random.Random, strands: int, length: float, melanin: float) -> bpy.types.Curves:
    """On a ball of radius 1. Strands start straight out, wave and droop."""
    numbers = np.random.default_rng(rng.getrandbits(32))
    roots = numbers.normal(size=(strands, 1, 3))
    roots /= np.linalg.norm(roots, axis=-1, keepdims=True)
    along = np.linspace(0, 1, 8).reshape(1, 8, 1) * numbers.uniform(0.7, 1, (strands, 1, 1))
    waves = 0.08 * np.sin(9 * roots[..., [1, 2, 0]] + 7 * along)
    stray = 0.08 * numbers.normal(size=(strands, 1, 3))
    points = roots + length * along * (roots + waves + stray - along * (0, 0, 0.6))
    curves = bpy.data.hair_curves.new("fur")
    curves.add_curves([8] * strands)
    curves.points.foreach_set("position", points.astype(np.float32).ravel())
    radii = np.tile(np.linspace(0.0016, 0.0004, 8, dtype=np.float32), strands)
    curves.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", radii)
    material = bpy.data.materials.new("fur")
    tree = node_tree(material)
    inputs = {"Melanin": melanin, "Random Color": 0.3}
    shader = add_node(tree, "BsdfHairPrincipled", inputs, model="CHIANG", parametrization="MELANIN")
    add_node(tree, "OutputMaterial", {0: shader.outputs[0]})
    curves.materials.append(material)
    return curves


def build(rng: random.Random) -> None:
    start_scene((0, -10, 3.5), (0, 0, 1.5), 36, (0.5, 0.55, 0.65))
    add_sun((0.5, 0.7, -1), 3)
    add_box((-30, -30, -1), (30, 30, 0), principled((0.3, 0.3, 0.3), 0.8))
    skin = principled((0.3, 0.2, 0.15), 0.6)
    for x, length, melanin in ((-3.1, 0.4, 0.15), (0, 0.9, 0.4), (3.2, 0.6, 0.8)):
        add_object(fur(rng, 50_000, length, melanin), (x, 0, 1.7))
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, location=(x, 0, 1.7))
        bpy.context.object.data.materials.append(skin)
