"""Node trees as people build them."""

import random

import bpy
import numpy as np
from bpy.types import Scene

from props import GREEN, RED
from stage import (
    aim,
    assign,
    ball,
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
    shape,
    sky,
    studio,
)


@case("nodes")
def groups_reroutes_and_muting(scene: Scene) -> None:
    studio(scene)
    group = bpy.data.node_groups.new("Tint", "ShaderNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Colour", in_out=side, socket_type="NodeSocketColor")
    turned = node(
        group, "HueSaturation", {"Color": group.nodes.new("NodeGroupInput").outputs[0], "Hue": 0.8}
    )
    group.links.new(turned.outputs[0], group.nodes.new("NodeGroupOutput").inputs[0])
    look = material()
    reroute = look.node_tree.nodes.new("NodeReroute")
    look.node_tree.links.new(
        node(look, "Group", {0: (*RED, 1)}, node_tree=group).outputs[0], reroute.inputs[0]
    )
    muted = node(
        look,
        "Invert",
        {"Color": node(look, "Group", {0: reroute.outputs[0]}, node_tree=group)},
        mute=True,
    )
    node(look, "OutputMaterial", {"Surface": node(look, "Emission")}, target="EEVEE")
    node(
        look,
        "OutputMaterial",
        {"Surface": node(look, "BsdfDiffuse", {"Color": muted})},
        target="CYCLES",
    )
    monkey(look)


@case("nodes")
def light_path_glass(scene: Scene) -> None:
    studio(scene)
    look = material()
    shadow = node(look, "LightPath").outputs["Is Shadow Ray"]
    ball(
        finish(
            look,
            "MixShader",
            {
                0: shadow,
                1: node(look, "BsdfGlass"),
                2: node(look, "BsdfTransparent", {"Color": (*GREEN, 1)}),
            },
        )
    )


@case("nodes")
def deep_shader_mix(scene: Scene) -> None:
    studio(scene)
    look, chance = material(), random.Random(2)
    mixed = node(look, "BsdfDiffuse")
    for i in range(8):
        layer = node(
            look,
            "BsdfPrincipled",
            {"Base Color": [chance.random() for _ in range(4)], "Metallic": i % 2},
        )
        mask = node(
            look,
            "Math",
            {0: node(look, "TexNoise", {"Scale": 2 + i}), 1: 0.6},
            operation="MULTIPLY",
        )
        mixed = node(look, "MixShader", {0: mask, 1: mixed, 2: layer})
    monkey(finish(look, "AddShader", {0: mixed, 1: node(look, "Emission", {"Strength": 0.05})}))


@case("nodes")
def attributes(scene: Scene) -> None:
    sky(scene, (1, 1, 1, 1))
    kinds = [("BYTE_COLOR", "CORNER"), ("FLOAT_COLOR", "POINT"), ("FLOAT_COLOR", "FACE")]
    centres = grid(scene, 4)
    for (kind, domain), centre in zip(kinds, centres, strict=False):
        look = material()
        finish(look, "BsdfDiffuse", {"Color": node(look, "Attribute", attribute_name="paint")})
        data = (
            shape("ico_sphere", look, location=centre)
            .data.attributes.new("paint", kind, domain)
            .data
        )
        data.foreach_set("color", np.random.default_rng(3).random(len(data) * 4, np.float32))
    look = material()
    finish(
        look,
        "BsdfDiffuse",
        {"Color": node(look, "Attribute", attribute_name="tint", attribute_type="OBJECT")},
    )
    ball(look, location=centres[3])["tint"] = [0.9, 0.5, 0.1]


@case("nodes")
def light_with_nodes(scene: Scene) -> None:
    floor()
    light = blank(lamp("SPOT", 900, spot_size=1.0, shadow_soft_size=0.02).data)
    gobo = node(
        light, "TexChecker", {"Vector": node(light, "TexCoord").outputs["Normal"], "Scale": 8.0}
    )
    node(light, "OutputLight", {"Surface": node(light, "Emission", {"Color": gobo})})


@case("nodes")
def sky_lights_the_scene(scene: Scene) -> None:
    floor()
    monkey(matte(0.6, 0.6, 0.6))
    aim(assign(scene.camera, location=(0, -5, 0.8)), (0, 0, 1.3))
    sky(scene, lambda world: node(world, "TexSky", sun_elevation=0.3, sun_rotation=2.0), 0.08)
