"""One small scene per thing that artists do every day."""

import math
import random

import bpy
import numpy as np
from bpy.types import Scene

from props import BLUE, GREEN, RED, textured, trio
from stage import (
    assign,
    ball,
    case,
    finish,
    floor,
    grid,
    lamp,
    link,
    material,
    matte,
    monkey,
    node,
    picture,
    shape,
    sky,
    studio,
    surface,
)


@case("core")
def default_cube(scene: Scene) -> None:
    bpy.ops.wm.read_factory_settings()
    bpy.context.scene.render.engine = "CYCLES"


@case("core")
def depth_of_field(scene: Scene) -> None:
    near = trio(scene)[0]
    assign(
        scene.camera.data.dof,
        use_dof=True,
        focus_object=near,
        aperture_fstop=0.08,
        aperture_blades=5,
    )


@case("core")
def border_and_pixel_aspect(scene: Scene) -> None:
    trio(scene)
    assign(scene.render, use_border=True, use_crop_to_border=True, pixel_aspect_x=1.5)
    assign(scene.render, border_min_x=0.1, border_max_x=0.83, border_min_y=0.27, border_max_y=0.9)


@case("core")
def transparent_film(scene: Scene) -> None:
    trio(scene)
    scene.render.film_transparent = True


@case("core")
def environment_with_hot_spot(scene: Scene) -> None:
    floor()
    monkey(surface("BsdfPrincipled"))
    image = bpy.data.images.new("Sky", 256, 128, float_buffer=True)
    pixels = np.full((128, 256, 4), (0.1, 0.15, 0.3, 1), np.float32)
    pixels[95:97, 170:172, :3] = (3000, 2500, 1800)
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    sky(scene, lambda world: node(world, "TexEnvironment", image=image))


@case("core")
def mesh_lights(scene: Scene) -> None:
    floor()
    shape(
        "torus",
        surface("Emission", {"Color": (1, 0.4, 0.1, 1), "Strength": 4}),
        scale=(1.5, 0.6, 1),
    )
    look = material()
    ball(
        finish(look, "Emission", {"Color": node(look, "TexImage", image=picture()), "Strength": 6}),
        scale=(0.4,) * 3,
    )


@case("core")
def many_lights(scene: Scene) -> None:
    floor()
    chance = random.Random(1)
    for _ in range(300):
        where = (chance.uniform(-6, 6), chance.uniform(-6, 6), chance.uniform(0.15, 0.5))
        lamp("POINT", 1.5, where, color=[chance.random() for _ in range(3)], shadow_soft_size=0.03)


@case("core")
def image_colour_spaces(scene: Scene) -> None:
    sky(scene, (1, 1, 1, 1))
    images = [
        picture(),
        picture("Non-Color"),
        picture("Linear Rec.709", floats=True),
        picture("ACEScg", floats=True),
    ]
    for image, centre in zip(images, grid(scene, 4), strict=False):
        shape("plane", textured(image), location=centre)


@case("core")
def alpha_cutout_shadow(scene: Scene) -> None:
    studio(scene)
    look = material()
    finish(
        look, "BsdfPrincipled", {"Alpha": node(look, "TexImage", image=picture()).outputs["Alpha"]}
    )
    for height in (0.8, 1.1, 1.4):
        shape("plane", look, location=(0, 0, height), rotation_euler=(0, 0, height * 3))


@case("core")
def negative_and_uneven_scale(scene: Scene) -> None:
    studio(scene)
    first = monkey(
        surface("BsdfGlass", {"Roughness": 0.3}), location=(-1, 0, 1), scale=(-0.7, 0.4, 1)
    )
    link(first.data, location=(1, 0, 1), scale=(0.7, 1, 0.5))


@case("core")
def material_slots(scene: Scene) -> None:
    studio(scene)
    first = shape("ico_sphere", matte(*RED), location=(-1, 0, 1), scale=(0.9,) * 3)
    first.data.materials.append(None)
    first.data.materials.append(matte(*GREEN))
    for face in first.data.polygons:
        face.material_index = face.index % 4
    second = link(first.data, location=(1, 0, 1), scale=(0.9,) * 3)
    assign(second.material_slots[0], link="OBJECT", material=matte(*BLUE))


@case("core")
def collection_instances(scene: Scene) -> None:
    studio(scene)
    source, collection = monkey(matte(*RED), scale=(0.4,) * 3), bpy.data.collections.new("Props")
    scene.collection.objects.unlink(source)
    collection.objects.link(source)
    for x in (-1.3, 0, 1.3):
        link(
            None,
            instance_type="COLLECTION",
            instance_collection=collection,
            location=(x, 0, 0),
            rotation_euler=(0, x / 3, x),
        )


@case("core")
def render_only_state(scene: Scene) -> None:
    head, cube, sphere = trio(scene)
    assign(
        head.modifiers.new("Array", "ARRAY"),
        show_viewport=False,
        relative_offset_displace=(0, 0, 1),
    )
    assign(cube.modifiers.new("Smooth", "SUBSURF"), levels=0, render_levels=3)
    sphere.hide_render = True


@case("core")
def sharp_edges_and_text(scene: Scene) -> None:
    studio(scene)
    shape(
        "cylinder", surface("BsdfPrincipled", {"Roughness": 0.3}), smooth=True, scale=(0.6,) * 3
    ).data.set_sharp_from_angle(angle=0.6)
    text = assign(bpy.data.curves.new("Text", "FONT"), body="Kiln", extrude=0.1)
    link(text, location=(-1.4, -1.2, 0), rotation_euler=(math.pi / 2, 0, 0), scale=(1.6,) * 3)
