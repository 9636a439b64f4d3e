"""Motion blur of every kind."""

import bpy
import numpy as np
from bpy.types import Scene

from instancing import hidden, simulate, spray
from props import animate, chain, trio, variations
from stage import assign, ball, case, link, matte, monkey, shape, studio, surface
from strands import shown, tuft


def open_shutter(scene: Scene) -> None:
    assign(scene.render, use_motion_blur=True, motion_blur_shutter=1.0)
    scene.frame_set(1)


def with_shutter(scene: Scene, values: dict) -> None:
    motion_blur(scene)
    scene.render.motion_blur_position = values["position"]
    assign(scene.cycles, **values.get("cycles", {}))
    mapping = scene.render.motion_blur_shutter_curve
    for point, height in zip(mapping.curves[0].points, values["curve"], strict=True):
        point.location.y = height
    mapping.update()


variations(
    "scene",
    "shutter",
    with_shutter,
    {
        "curve": {"position": "START", "curve": (0, 0.1, 1)},
        "rolling": {
            "position": "END",
            "curve": (1, 1, 1),
            "cycles": {"rolling_shutter_type": "TOP", "rolling_shutter_duration": 0.2},
        },
    },
)


@case("scene")
def motion_of_camera(scene: Scene) -> None:
    trio(scene)
    camera = scene.camera
    animate(camera, "location", (0.5, -5.5, 2.6), (1.1, -5.5, 2.6))
    animate(camera.data, "lens", 45, 58)
    camera.cycles.motion_steps = 2
    open_shutter(scene)


@case("scene")
def motion_steps_and_switches(scene: Scene) -> None:
    head, cube, sphere = trio(scene)
    animate(cube, "rotation_euler", (0, 0, 0), (0, 9, 0))
    animate(cube, "scale", (0.9, 0.1, 0.1), (0.9, 0.3, 0.1))
    cube.cycles.motion_steps = 3
    animate(head, "location", (-1.2, -1, 0.4), (-1.2, -1, 1.6))
    head.cycles.use_motion_blur = sphere.cycles.use_deform_motion = False
    animate(sphere.modifiers.new("Grow", "DISPLACE"), "strength", -1.0, 1.5)
    group = bpy.data.collections.new("Group")
    group.objects.link(hidden(monkey(shown("TexCoord", "Object"), scale=(0.4,) * 3)))
    copy = link(None, instance_type="COLLECTION", instance_collection=group)
    animate(copy, "location", (0.6, -1.5, 0.4), (1.6, -1.5, 0.6))
    open_shutter(scene)


@case("scene")
def motion_by_velocity(scene: Scene) -> None:
    studio(scene)
    look = matte(0.8, 0.4, 0.1)
    mesh, cloud = (monkey(look, location=(x, 0, 1), scale=(0.5,) * 3) for x in (-1.2, 0))
    for obj in (mesh, cloud, tuft(look, (1.2, 0, 0.4))):
        velocities = obj.data.attributes.new("velocity", "FLOAT_VECTOR", "POINT").data
        velocities.foreach_set("vector", np.tile([8.0, 0, 12], len(velocities)))
    chain(cloud, look, ("MeshToPoints", {"Radius": 0.08}))
    open_shutter(scene)


@case("scene")
def motion_of_particles_and_hair(scene: Scene) -> None:
    studio(scene)
    spray(matte(0.8, 0.4, 0.1), (-1, 0, 0.4))
    hair = tuft(matte(0.2, 0.6, 0.2), (0, 0, 0.4))
    furry = ball(matte(0.2, 0.2, 0.8), location=(1.2, 0, 1), scale=(0.3,) * 3)
    settings = furry.modifiers.new("Fur", "PARTICLE_SYSTEM").particle_system.settings
    assign(settings, type="HAIR", count=40, hair_length=0.4, radius_scale=0.2)
    for obj in (hair, furry):
        obj.driver_add("rotation_euler", 1).driver.expression = "frame / 3 - 2"
    open_shutter(scene)
    simulate(scene)


@case("scene")
def motion_of_emitter(scene: Scene) -> None:
    studio(scene).data.energy = 0
    glowing = shape("ico_sphere", surface("Emission", {"Strength": 60}), scale=(0.15,) * 3)
    animate(glowing, "location", (-1.5, 0, 1.5), (1.5, 0, 1.5))
    monkey(matte(0.8, 0.8, 0.8), location=(0, 0.5, 0.6), scale=(0.5,) * 3)
    open_shutter(scene)


@case("scene")
def motion_blur(scene: Scene) -> None:
    head, cube, sphere = trio(scene)
    assign(scene.render, use_motion_blur=True, motion_blur_shutter=1.0)
    animate(head, "location", (-1.2, -1, 0.4), (-1.2, -1, 1.6))
    animate(cube, "rotation_euler", (0, 0, 0), (0, 0, 1.6))
    animate(sphere.modifiers.new("Grow", "DISPLACE"), "strength", -1.0, 1.5)
    scene.frame_set(1)
