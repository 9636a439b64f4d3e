"""Textures whose result depends on the scene around them, which random_nodes.py cannot probe."""

import bpy
from bpy.types import Scene

from stage import (
    blank,
    case,
    finish,
    floor,
    grid,
    lamp,
    material,
    matte,
    monkey,
    node,
    picture,
    shape,
    sky,
)

TILTED = {"rotation_euler": (-1.2, 0.3, 0), "scale": (0.8, 0.8, 0.8)}


@case("nodes")
def sky_with_a_tiny_sun(scene: Scene) -> None:
    floor()
    monkey(matte(0.6, 0.6, 0.6))
    sun = {"sun_size": 0.001, "sun_elevation": 0.8, "sun_rotation": 2.0}
    sky(scene, lambda world: node(world, "TexSky", **sun), 0.05)


@case("nodes")
def ies_lamp(scene: Scene) -> None:
    floor()
    profile = bpy.data.texts.new("Profile")
    profile.write(
        "IESNA\nTILT=NONE\n1 1000 1 5 3 1 2 0 0 0 1 1 4\n0 20 40 60 90\n0 45 90\n"
        "30 5 20 1 0\n30 9 2 9 0\n30 1 40 3 0\n"
    )
    light = blank(lamp("POINT", 200, location=(0.5, 1, 2)).data)
    strength = node(light, "TexIES", ies=profile)
    node(light, "OutputLight", {"Surface": node(light, "Emission", {"Strength": strength})})


@case("nodes")
def image_box_projection(scene: Scene) -> None:
    for blend, centre in zip((0, 0.3, 0.6, 1), grid(scene, 4), strict=True):
        look = material()
        place = {"Vector": node(look, "TexCoord").outputs["Object"]}
        box = node(look, "TexImage", place, image=picture(), projection="BOX")
        box.projection_blend = blend
        monkey(finish(look, "Emission", {"Color": box}), location=centre, **TILTED)


@case("nodes")
def image_float_alpha(scene: Scene) -> None:
    modes = ("STRAIGHT", "PREMUL", "CHANNEL_PACKED", "NONE")
    for mode, centre in zip(modes, grid(scene, 4), strict=True):
        look, image = material(), picture("Linear Rec.709", floats=True)
        image.alpha_mode = mode
        color = node(look, "TexImage", image=image)
        shape("plane", finish(look, "Emission", {"Color": color}), location=centre)


@case("nodes")
def tangents_flat_and_without_uvs(scene: Scene) -> None:
    for index, centre in enumerate(grid(scene, 4)):
        look = material()
        normal = node(look, "NormalMap", {"Color": (0.9, 0.2, 0.7, 1)})
        shown = node(look, "VectorMath", {0: normal, 1: (1, 1, 1)})
        finish(look, "Emission", {"Color": shown, "Strength": 0.5})
        mesh = shape("monkey", look, smooth=index % 2 == 1, location=centre, **TILTED).data
        if index > 1:
            mesh.uv_layers.remove(mesh.uv_layers[0])
