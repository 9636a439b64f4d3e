"""Seeded random trees of surface shaders, with random modes and inputs: one on each ball."""

import random
from functools import partial

import bpy

from shaders import gallery
from stage import CASES, material, node

SEEDS = (1, 2)
CELLS = 16
KINDS = """BsdfAnisotropic BsdfDiffuse BsdfGlass BsdfMetallic BsdfPrincipled BsdfPrincipled
BsdfPrincipled BsdfRefraction BsdfSheen BsdfToon BsdfTranslucent BsdfTransparent Emission"""
RANGES = {
    "Anisotropy": (-0.9, 0.9),
    "Coat IOR": (1, 2.2),
    "Extinction": (0, 5),
    "IOR": (0.7, 2.4),
    "Size": (0.1, 1),
    "Thin Film IOR": (1, 2.5),
    "Thin Film Thickness": (0, 900),
    "Transmission Dispersion Abbe Number": (9, 60),
}
LEFT_ALONE = ("Subsurface", "Tangent", "Weight")


class Tree:
    def __init__(self, rng: random.Random) -> None:
        self.rng, self.look = rng, material()
        node(self.look, "OutputMaterial", {"Surface": self.branch(rng.randint(0, 2))})

    def branch(self, depth: int) -> bpy.types.Node:
        if depth == 0:
            return self.leaf()
        first, second = self.branch(depth - 1), self.branch(self.rng.randrange(depth))
        if self.rng.random() < 0.2:  # Halved, since a sum may otherwise gain light for ever.
            total = node(self.look, "AddShader", {0: first, 1: second})
            return node(self.look, "MixShader", {1: total})
        mixed = node(self.look, "MixShader", {1: first, 2: second})
        self.feed(mixed.inputs[0])
        return mixed

    def leaf(self) -> bpy.types.Node:
        kinds = [kind for kind in KINDS.split() if hasattr(bpy.types, "ShaderNode" + kind)]
        made = node(self.look, self.rng.choice(kinds))
        for name, prop in made.bl_rna.properties.items():
            if prop.type == "ENUM" and name not in bpy.types.ShaderNode.bl_rna.properties:
                setattr(made, name, self.rng.choice(prop.enum_items.keys()))
        for socket in made.inputs:
            if (
                socket.enabled
                and not socket.name.startswith(LEFT_ALONE)
                and self.rng.random() < 0.6
            ):
                self.feed(socket)
        return made

    def noise(self) -> bpy.types.Node:
        return node(self.look, "TexNoise", {"Scale": self.rng.uniform(1, 3), "Detail": 0})

    def feed(self, socket: bpy.types.NodeSocket) -> None:
        rng, link = self.rng, self.look.node_tree.links.new
        low, high = RANGES.get(socket.name, (0, 1))
        if socket.name.endswith("Normal"):
            bump = node(
                self.look, "Bump", {"Height": self.noise(), "Distance": rng.uniform(0, 0.5)}
            )
            link(bump.outputs[0], socket)
        elif socket.type == "BOOLEAN":
            socket.default_value = rng.random() < 0.5
        elif socket.type != "VALUE":
            socket.default_value[:3] = [rng.uniform(low, high) for _ in range(3)]
        elif rng.random() < 0.2:
            spread = node(self.look, "MapRange", {0: self.noise(), 1: 0.3, 2: 0.7, 3: low, 4: high})
            link(spread.outputs[0], socket)
        else:
            socket.default_value = rng.choice([low, high, *[rng.uniform(low, high)] * 6])


def random_shaders(seed: int, scene: bpy.types.Scene) -> None:
    rng = random.Random(seed)
    gallery(scene, [Tree(rng).look for _ in range(CELLS)])


for number in SEEDS:
    CASES[f"nodes/random_shaders_{number}"] = partial(random_shaders, number)
