"""The demo scene: glazed pots on a bench in front of a glowing kiln.

blender -b --factory-startup -P demo_scene.py -- demo.blend
"""

import math
import random
import sys
from pathlib import Path

import bpy
import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent / "cases"))
from stage import (  # noqa: E402
    aim,
    assign,
    finish,
    lamp,
    link,
    material,
    node,
    reset,
    shape,
    sky,
    surface,
)

# Outlines as (radius, height), from the foot to the lip.
BOTTLE = [
    (0.3, 0),
    (0.34, 0.05),
    (0.56, 0.5),
    (0.6, 0.95),
    (0.3, 1.4),
    (0.11, 1.65),
    (0.1, 2),
    (0.19, 2.12),
]
JAR = [(0.3, 0), (0.36, 0.04), (0.68, 0.35), (0.72, 0.8), (0.42, 1.12), (0.3, 1.17), (0.37, 1.3)]
BOWL = [(0.22, 0), (0.22, 0.07), (0.3, 0.1), (0.55, 0.24), (0.68, 0.45), (0.7, 0.52)]
VASE = [(0.26, 0), (0.28, 0.04), (0.4, 0.5), (0.33, 1), (0.18, 1.3), (0.3, 1.6)]
CUP = [(0.14, 0), (0.15, 0.04), (0.26, 0.1), (0.29, 0.3), (0.28, 0.46)]
WALL_Y = 4.2


def throw(
    outline: list, look: bpy.types.Material, x: float, y: float, size: float = 1
) -> bpy.types.Object:
    """A hollow pot: up the outside, over the lip and down the inside."""
    inside = [(radius - 0.04, max(height, 0.1)) for radius, height in reversed(outline[1:])]
    rings = np.array([(0.01, 0), (outline[0][0] - 0.03, 0), *outline, *inside, (0.001, 0.1)])
    sides = 16
    angle = np.linspace(0, math.tau, sides, endpoint=False)
    points = [(r * math.cos(a), r * math.sin(a), z) for r, z in rings for a in angle]
    faces = [
        (ring + i, ring + (i + 1) % sides, ring + sides + (i + 1) % sides, ring + sides + i)
        for ring in range(0, len(points) - sides, sides)
        for i in range(sides)
    ]
    mesh = bpy.data.meshes.new("Pot")
    mesh.from_pydata(points, [], faces)
    mesh.shade_smooth()
    mesh.materials.append(look)
    pot = link(mesh, name="Pot", location=(x, y, 0.001), scale=(size,) * 3)
    assign(pot.modifiers.new("Smooth", "SUBSURF"), levels=2, render_levels=3)
    return pot


def ramp(look: bpy.types.Material, source: object, stops: dict[float, tuple]) -> bpy.types.Node:
    made = node(look, "ValToRGB", {0: source})
    elements = made.color_ramp.elements
    while len(elements) < len(stops):
        elements.new(1)
    for element, (position, colour) in zip(elements, stops.items(), strict=True):
        assign(element, position=position, color=(*colour, 1))
    return made


def noise(look: bpy.types.Material, stretch: tuple, detail: float = 3) -> bpy.types.Node:
    place = node(look, "TexCoord").outputs["Object"]
    stretched = node(look, "Mapping", {"Vector": place, "Scale": stretch})
    return node(look, "TexNoise", {"Vector": stretched, "Scale": 1, "Detail": detail})


def glaze(name: str, foot: tuple, body: tuple, lip: tuple) -> bpy.types.Material:
    """Three glazes that ran into each other, over bare clay at the foot."""
    look = assign(material(), name=name)
    height = node(look, "SeparateXYZ", {0: node(look, "TexCoord").outputs["Generated"]}).outputs[
        "Z"
    ]
    runs = node(
        look, "Math", {0: noise(look, (9, 9, 0.7)), 1: 0.4, 2: -0.2}, operation="MULTIPLY_ADD"
    )
    level = node(look, "Math", {0: height, 1: runs})
    colour = ramp(look, level, {0.04: (0.32, 0.15, 0.07), 0.07: foot, 0.45: body, 0.8: lip})
    inputs = {"Base Color": colour, "Roughness": 0.4, "Coat Weight": 1, "Coat Roughness": 0.04}
    return finish(look, "BsdfPrincipled", inputs)


def bench() -> None:
    look = assign(material(), name="Walnut")
    grain = noise(look, (0.35, 9, 9), detail=5)
    colour = ramp(look, grain, {0.3: (0.035, 0.016, 0.008), 0.7: (0.17, 0.08, 0.035)})
    finish(look, "BsdfPrincipled", {"Base Color": colour, "Roughness": 0.32})
    for row in range(9):
        plank = shape("cube", look, name="Plank", location=(0, row * 1.01 - 3.6, -0.1))
        for vertex in plank.data.vertices:
            vertex.co = (vertex.co.x * 9 + row * 0.3, vertex.co.y * 0.5, vertex.co.z * 0.1)
        assign(plank.modifiers.new("Bevel", "BEVEL"), width=0.015, segments=2)


def kiln() -> None:
    """A wall of bricks that share one mesh, an arch, and the fire behind it."""
    look = assign(material(), name="Brick")
    colour = ramp(
        look,
        node(look, "ObjectInfo").outputs["Random"],
        {0: (0.06, 0.03, 0.022), 1: (0.26, 0.11, 0.06)},
    )
    finish(look, "BsdfPrincipled", {"Base Color": colour, "Roughness": 0.9})
    first = shape("cube", look)
    brick, chance = first.data, random.Random(1)
    bpy.data.objects.remove(first)
    mouth_x, mouth_radius, spring = 1.7, 1.25, 0.95

    def lay(x: float, y: float, z: float, turn: float = 0) -> None:
        place = (x, y + chance.uniform(-0.02, 0.02), z)
        link(
            brick,
            name="Brick",
            location=place,
            scale=(0.28, 0.3, 0.115),
            rotation_euler=(0, -turn, 0),
        )

    for row in range(20):
        for column in range(-13, 14):
            x, z = (column + row % 2 / 2) * 0.59, 0.125 + row * 0.26
            if math.hypot(x - mouth_x, max(z - spring, 0)) > mouth_radius + 0.22:
                lay(x, WALL_Y + 0.1, z)
    middle = mouth_radius + 0.28
    for turn in np.linspace(0, math.pi, 19):
        lay(
            mouth_x + middle * math.cos(turn), WALL_Y - 0.05, spring + middle * math.sin(turn), turn
        )
    for z in (0.13, 0.4, 0.67):
        for side in (-1, 1):
            lay(mouth_x + side * middle, WALL_Y - 0.05, z)

    fire = assign(material(), name="Fire")
    heat = ramp(fire, noise(fire, (2.5, 1.2, 1)), {0.35: (0.3, 0.012, 0.0), 0.7: (1, 0.22, 0.01)})
    finish(fire, "Emission", {"Color": heat, "Strength": 3})
    upright = (math.pi / 2, 0, 0)
    shape(
        "plane",
        fire,
        name="Fire",
        location=(mouth_x, WALL_Y + 0.6, 1.1),
        scale=(1.3, 1.15, 1),
        rotation_euler=upright,
    )
    soot = assign(surface("BsdfDiffuse", {"Color": (0.02, 0.018, 0.016, 1)}), name="Soot")
    shape(
        "plane",
        soot,
        name="Back",
        location=(0, WALL_Y + 0.7, 2),
        scale=(9, 4, 1),
        rotation_euler=upright,
    )


def pots() -> None:
    celadon = glaze("Celadon", (0.02, 0.12, 0.11), (0.1, 0.38, 0.32), (0.62, 0.74, 0.62))
    cobalt = glaze("Cobalt", (0.003, 0.008, 0.06), (0.01, 0.05, 0.32), (0.35, 0.55, 0.72))
    oxblood = glaze("Oxblood", (0.05, 0.002, 0.002), (0.36, 0.012, 0.008), (0.7, 0.5, 0.35))
    shino = glaze("Shino", (0.5, 0.2, 0.06), (0.75, 0.62, 0.45), (0.82, 0.8, 0.72))
    copper = surface(
        "BsdfPrincipled", {"Base Color": (0.95, 0.55, 0.35, 1), "Metallic": 1, "Roughness": 0.22}
    )
    glass = surface(
        "BsdfPrincipled",
        {"Base Color": (0.9, 0.98, 0.95, 1), "Transmission Weight": 1, "Roughness": 0},
    )
    throw(BOTTLE, celadon, -0.65, 0.35)
    throw(JAR, cobalt, 0.6, -0.25, 0.95)
    throw(VASE, oxblood, -1.75, 0.9)
    throw(BOWL, shino, -1.35, -0.95, 0.9)
    throw(VASE, assign(glass, name="Glass"), 1.8, 0.35, 0.95)
    throw(CUP, assign(copper, name="Copper"), 1.45, -1.15)
    throw(CUP, celadon, -0.15, -1.45, 0.8)


def build() -> None:
    scene = reset()
    bench()
    kiln()
    pots()
    sky(scene, (0.35, 0.45, 0.65, 1), 0.12)
    assign(
        lamp(
            "AREA",
            520,
            (-5, -3.5, 4.5),
            shape="RECTANGLE",
            size=2.2,
            size_y=3.4,
            color=(0.9, 0.95, 1),
        ),
        name="Window",
    )
    assign(lamp("AREA", 45, (4.5, -4, 2), size=2.5, color=(1, 0.8, 0.6)), name="Fill")
    aim(assign(scene.camera, name="Camera", location=(-0.3, -8.6, 2.3)), (-0.05, 0, 0.85))
    scene.camera.data.lens = 56
    assign(scene.camera.data.dof, use_dof=True, focus_distance=8.1, aperture_fstop=0.35)
    assign(scene.render, resolution_x=1280, resolution_y=720)
    assign(scene.cycles, samples=64, use_denoising=True, use_adaptive_sampling=False)
    scene.view_settings.look = "AgX - Medium High Contrast"


if __name__ == "__main__":
    build()
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(sys.argv[-1]).resolve()), compress=True)
