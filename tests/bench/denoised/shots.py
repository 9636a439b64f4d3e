"""Four short shots in one room. Bounces light it, so that denoising has work to do."""

import math

from props import textured
from stage import aim, assign, ball, lamp, matte, monkey, shape, sky, surface


def keyed(owner, scene, pose):
    """`pose` places the owner for a share of the shot's time."""
    for frame in range(scene.frame_start - 1, scene.frame_end + 2):
        pose((frame - scene.frame_start) / (scene.frame_end - scene.frame_start))
        for path in ("location", "rotation_euler"):
            owner.keyframe_insert(path, frame=frame)


def room(scene):
    """Returns its lamp, which shines at the ceiling."""
    sky(scene, (0, 0, 0, 1))
    shape("cube", matte(0.7, 0.65, 0.6), location=(0, -2, 1.95), scale=(3.5, 5, 2))
    glossy = surface("BsdfPrincipled", {"Base Color": (0.2, 0.1, 0.05, 1), "Roughness": 0.15})
    shape("plane", glossy, location=(0, -2, 0), scale=(3.4, 4.9, 1))
    monkey(textured(), location=(-1.1, 0.3, 0.7), scale=(0.7,) * 3)
    ball(surface("BsdfGlass", {"Roughness": 0.05}), location=(0.4, -0.8, 0.5), scale=(0.5,) * 3)
    steel = surface("BsdfAnisotropic", {"Roughness": 0.1})
    ball(steel, location=(1.4, 1, 0.8), scale=(0.8,) * 3)
    for slat in range(9):
        shape("cube", matte(0.1, 0.3, 0.6), location=(slat / 2 - 2, 2.4, 1), scale=(0.05, 0.05, 1))
    return aim(lamp("AREA", 150, (2.4, -1, 2.6), size=0.4), (2, -1, 4))


def still_camera(scene):
    room(scene)


def fly_through(scene):
    room(scene)
    camera = scene.camera

    def pose(time):
        aim(assign(camera, location=(1.5 - 1.5 * time, -5.5 + time, 2.2 - 0.4 * time)))

    keyed(camera, scene, pose)


def fast_objects(scene):
    room(scene)
    scene.render.use_motion_blur = True
    for lane, speed in enumerate((3, -4)):
        thrown = shape("cube", matte(0.8, 0.1 + 0.6 * lane, 0.1), scale=(0.25,) * 3)

        def pose(time, thrown=thrown, lane=lane, speed=speed):
            thrown.location = (speed * (time - 0.5), -1.5 + lane, 0.6 + 0.9 * lane)
            thrown.rotation_euler = (3 * time, 0, 2 * time)

        keyed(thrown, scene, pose)


def moving_light(scene):
    room(scene).data.energy = 40
    bulb = lamp("POINT", 80, shadow_soft_size=0.1)

    def pose(time):
        bulb.location = (2 * math.cos(2.5 * time), 1.8 * math.sin(2.5 * time) - 1, 2)

    keyed(bulb, scene, pose)


SHOTS = {each.__name__: each for each in (still_camera, fly_through, fast_objects, moving_light)}
