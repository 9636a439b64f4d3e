"""Volumes whose density varies, in the ways that try a grid of majorants."""

import bpy

from stage import assign, case, finish, floor, lamp, link, material, node, shape, sky, studio

Scene = bpy.types.Scene
HEIGHT = 64  # Half the usual, since Cycles is slow in these.


def wisps(look: bpy.types.Material, density: float, edge: float = 0.1) -> bpy.types.Node:
    place = node(look, "NewGeometry")
    noise = node(look, "TexNoise", {"Vector": place, "Scale": 2.0, "Detail": 1.0})
    return node(look, "MapRange", {0: noise, 1: 0.52, 2: 0.52 + edge, 4: density})


def cloud(density: float, edge: float = 0.1, **inputs: object) -> bpy.types.Material:
    look = material()
    values = {"Density": wisps(look, density, edge), "Color": (0.9, 0.9, 0.9, 1)}
    return finish(look, "VolumePrincipled", values | inputs)


def be_biased(scene: Scene) -> None:
    if hasattr(scene.cycles, "volume_biased"):
        scene.cycles.volume_biased = True


@case("volume")
def dense_clouds_that_share_a_mesh(scene: Scene) -> None:
    studio(scene)
    scene.render.resolution_y = HEIGHT
    scene.cycles.volume_bounces = 8
    first = shape("cube", cloud(60, 0.02), location=(-1.2, 0, 1), scale=(0.8, 0.8, 0.9))
    link(first.data, location=(0.9, 0, 1), rotation_euler=(0.2, 0, 0.6), scale=(-1, 0.5, 0.7))


@case("volume")
def thin_dense_sheets(scene: Scene) -> None:
    studio(scene)
    scene.render.resolution_y = HEIGHT
    look = material()
    height = node(look, "SeparateXYZ", {0: node(look, "NewGeometry")}).outputs["Z"]
    phase = node(look, "Math", {0: height, 1: 0.45}, operation="MODULO")
    sheet = node(look, "Math", {0: phase, 1: 0.012}, operation="LESS_THAN")
    density = node(look, "Math", {0: sheet, 1: 70}, operation="MULTIPLY")
    shape("cube", finish(look, "VolumePrincipled", {"Density": density}), location=(0, 0, 1.05))


@case("volume")
def tinted_smoke_and_glowing_wisps(scene: Scene) -> None:
    studio(scene)
    scene.render.resolution_y = HEIGHT
    smoke, glow = material(), material()
    finish(smoke, "VolumeAbsorption", {"Color": (0.9, 0.4, 0.1, 1), "Density": wisps(smoke, 5)})
    shape("cube", smoke, location=(-1, 0, 1), scale=(0.9,) * 3)
    inputs = {"Density": 0, "Emission Strength": wisps(glow, 2), "Emission Color": (0.2, 0.5, 1, 1)}
    shape("cube", finish(glow, "VolumePrincipled", inputs), location=(0.7, 0.2, 1.1))


@case("volume")
def beams_in_patchy_fog(scene: Scene) -> None:
    floor()
    scene.render.resolution_y = HEIGHT
    sky(scene, (0, 0, 0, 1))
    lamp("SPOT", 900, (-1, 0, 3), spot_size=0.4)
    lamp("POINT", 30, (1.2, -1, 1), shadow_soft_size=0.02)
    lamp("AREA", 40, (0.5, 0.5, 3), size=0.3, spread=0.15)
    shape("cube", cloud(0.4, Anisotropy=0.4), scale=(9,) * 3)
    scene.cycles.volume_bounces = 1


@case("volume")
def fog_layer_in_the_world(scene: Scene) -> None:
    studio(scene)
    scene.render.resolution_y = HEIGHT
    world = scene.world
    height = node(world, "SeparateXYZ", {0: node(world, "NewGeometry")}).outputs["Z"]
    density = node(world, "MapRange", {0: height, 1: 1.2, 2: 0, 4: 0.6})
    output = next(n for n in world.node_tree.nodes if n.type == "OUTPUT_WORLD")
    fog = node(world, "VolumeScatter", {"Density": density})
    world.node_tree.links.new(fog.outputs[0], output.inputs["Volume"])


@case("volume")
def fog_layer_in_biased_steps(scene: Scene) -> None:
    fog_layer_in_the_world(scene)
    scene.world.cycles.volume_step_size = 0.5
    scene.cycles.volume_max_steps = 32
    be_biased(scene)


@case("volume")
def long_biased_steps(scene: Scene) -> None:
    studio(scene)
    scene.render.resolution_y = HEIGHT
    look = cloud(30)
    assign(look.cycles, volume_step_rate=2)
    shape("cube", look, location=(0, 0, 1.05))
    scene.cycles.volume_step_rate = 2
    be_biased(scene)
