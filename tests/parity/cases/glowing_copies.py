"""So many copies of a glowing mesh that they share its emitters."""

import random
from typing import Any

import bpy
from bpy.types import Object, Scene

from stage import (
    assign,
    ball,
    case,
    finish,
    floor,
    link,
    material,
    matte,
    monkey,
    node,
    shape,
    surface,
)


def glow(strength: float) -> Any:
    return surface("Emission", {"Color": (1, 0.7, 0.4, 1), "Strength": strength})


def hang_copies(source: Object, size: float, stretch: float = 1.0) -> list[Object]:
    """Fifty of about a thousand triangles, over a floor with a head. Every third is mirrored."""
    floor()
    monkey(matte(0.6, 0.6, 0.6), location=(0, 0, 0.6), scale=(0.6, 0.6, 0.6))
    chance = random.Random(1)
    copies = [source, *(link(source.data) for _ in range(49))]
    for i, copy in enumerate(copies):
        copy.location = (chance.uniform(-3, 3), chance.uniform(-2, 3), chance.uniform(0.2, 2.5))
        copy.rotation_euler = [chance.uniform(0, 6) for _ in range(3)]
        copy.scale = (size * chance.uniform(1, stretch), size, -size if i % 3 == 0 else size)
    return copies


@case("glowing_copies")
def stretched_and_textured(scene: Scene) -> None:
    look = material()
    at = node(look, "TexCoord").outputs["Object"]
    inputs = {"Vector": at, "Color2": (0, 0.1, 1, 1), "Scale": 1.0}
    finish(look, "Emission", {"Color": node(look, "TexChecker", inputs), "Strength": 8.0})
    hang_copies(ball(look), 0.08, stretch=4)


@case("glowing_copies")
def panels_sampled_in_front(scene: Scene) -> None:
    look = material()
    back = node(look, "NewGeometry").outputs["Backfacing"]
    lit = node(look, "Emission", {"Strength": 15.0})
    finish(look, "MixShader", {0: back, 1: lit, 2: node(look, "BsdfDiffuse")})
    look.cycles.emission_sampling = "FRONT"
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=22, y_subdivisions=22)
    panel = bpy.context.object
    panel.data.materials.append(look)
    hang_copies(panel, 0.1, stretch=3)


@case("glowing_copies")
def clamped(scene: Scene) -> None:
    scene.cycles.sample_clamp_direct = 1.0
    hang_copies(ball(glow(60)), 0.05)


@case("glowing_copies")
def clamped_without_light_tree(scene: Scene) -> None:
    assign(scene.cycles, sample_clamp_direct=3.0, use_light_tree=False)
    hang_copies(ball(glow(60)), 0.05, stretch=2)


@case("glowing_copies")
def moving_in_fog(scene: Scene) -> None:
    scene.render.use_motion_blur = True
    for copy in hang_copies(ball(glow(15)), 0.1)[:45]:
        copy.keyframe_insert("location", frame=0)
        copy.location.x += 0.8
        copy.keyframe_insert("location", frame=2)
    shape("cube", surface("VolumeScatter", {"Density": 0.08}), scale=(4, 3.5, 2))
