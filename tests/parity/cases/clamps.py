"""Rooms whose light is mostly clamped, so that the way in which lights are picked shows."""

import bpy
from bpy.types import Scene

from props import variations
from stage import aim, assign, ball, case, lamp, matte, node, shape, sky, surface


def room(scene: Scene, clamp: float, sky_strength: float) -> None:
    """It has one window, at x = 3, under the Sky texture."""
    sky(scene, lambda it: node(it, "TexSky", sun_elevation=0.6, sun_rotation=1.2), sky_strength)
    walls = shape("cube", matte(0.8, 0.8, 0.8), location=(0, -2, 1.7), scale=(3, 5, 1.7))
    window = shape("cube", location=(3, 0, 1.7), scale=(0.5, 1.5, 0.9), hide_render=True)
    walls.modifiers.new("Thick", "SOLIDIFY").thickness = 0.02
    walls.modifiers.new("Window", "BOOLEAN").object = window
    scene.render.resolution_y = 64
    scene.camera.data.lens, scene.cycles.sample_clamp_indirect = 24, clamp


@case("clamp")
def portal(scene: Scene) -> None:
    room(scene, clamp=3, sky_strength=0.2)
    aim(lamp("AREA", 1, (3.1, 0, 1.7), size=3), (0, 0, 1.7)).data.cycles.is_portal = True


def with_spots(scene: Scene, values: dict) -> None:
    room(scene, clamp=1, sky_strength=0.02)
    assign(scene.cycles, **values)
    for i in range(12):
        place = (i % 3 * 2 - 2, i // 3 * 2 - 5, 3.2)
        lamp("SPOT", 120, place, spot_size=1.2).rotation_euler = (0, 0, 0)


variations("clamp", "spots", with_spots, {"in_tree": {}, "without_tree": {"use_light_tree": False}})


@case("clamp")
def lamps_and_meshes_of_unequal_power(scene: Scene) -> None:
    room(scene, clamp=0.5, sky_strength=0)
    scene.cycles.sample_clamp_direct = 1
    lamp("POINT", 400, (-2, 1, 2.5), shadow_soft_size=0.1)
    lamp("AREA", 30, (2, -3, 3), size=0.5)
    lamp("SUN", 10, (6, 1, 3))
    for x, strength in ((-1.5, 10), (0.5, 300), (2, 40)):
        ball(surface("Emission", {"Strength": strength}), location=(x, 2, 1), scale=(0.15,) * 3)


@case("clamp")
def sun_in_an_image(scene: Scene) -> None:
    room(scene, clamp=1, sky_strength=0)
    image = bpy.data.images.new("Sky", 64, 32, float_buffer=True)
    pixels = [1.0] * (64 * 32 * 4)
    pixels[(20 * 64 + 30) * 4 : (20 * 64 + 30) * 4 + 3] = [2000] * 3
    image.pixels.foreach_set(pixels)
    image.pack()
    sky(scene, lambda world: node(world, "TexEnvironment", image=image))
    lamp("POINT", 20, (-2, 1, 2.5))
