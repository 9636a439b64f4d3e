"""Holdouts, shadow catchers, linking, portals and Fast GI."""

import bpy

from props import trio
from stage import (  # fmt: skip
    CASES,
    Builder,
    assign,
    ball,
    case,
    floor,
    lamp,
    link,
    matte,
    monkey,
    node,
    shape,
    sky,
    studio,
    surface,
)

Scene = bpy.types.Scene


def figures(scene: Scene) -> list[bpy.types.Object]:
    studio(scene)
    glossy = surface("BsdfPrincipled", {"Metallic": 1, "Roughness": 0.2})
    return [
        monkey(matte(0.8, 0.2, 0.1), location=(-1.3, 0, 0.8), scale=(0.7,) * 3),
        shape("cube", matte(0.2, 0.7, 0.3), location=(0.2, 0.8, 0.5), scale=(0.5,) * 3),
        ball(glossy, location=(1.4, -0.4, 0.6), scale=(0.6,) * 3),
    ]


def collection(included: list, excluded: list) -> bpy.types.Collection:
    made = bpy.data.collections.new("Linked")
    for obj in included + excluded:
        made.objects.link(obj)
    for entry in made.collection_objects[len(included) :]:
        entry.light_linking.link_state = "EXCLUDE"
    return made


@case("scene")
def linking_of_every_kind(scene: Scene) -> None:
    head, cube, sphere = figures(scene)
    lamp("SUN", 2, (-3, -1, 3)).light_linking.receiver_collection = collection([], [head])
    spot = lamp("SPOT", 900, (-2, -3, 3), shadow_soft_size=0.4, color=(0.3, 0.3, 1))
    spot.light_linking.blocker_collection = collection([cube], [])
    nested = collection([], [])
    nested.children.link(collection([head, sphere], []))
    glow = ball(surface("Emission", {"Strength": 25}), location=(0, -1, 1.8), scale=(0.25,) * 3)
    glow.light_linking.receiver_collection = nested
    scene.objects["Object.001"].light_linking.blocker_collection = collection([], [sphere])


@case("scene")
def catcher_before_world(scene: Scene) -> None:
    figures(scene)[1].is_shadow_catcher = scene.objects["Plane"].is_shadow_catcher = True
    sky(scene, lambda world: node(world, "TexChecker"), 0.6)


@case("scene")
def holdout_by_collection(scene: Scene) -> None:
    head, cube, _ = figures(scene)
    scene.render.film_transparent = True
    for obj, switch in ((head, "holdout"), (cube, "indirect_only")):
        obj.users_collection[0].objects.unlink(obj)
        scene.collection.children.link(collection([obj], []))
        setattr(scene.view_layers[0].layer_collection.children[-1], switch, True)
    head.data.materials[0] = surface("BsdfPrincipled", {"Alpha": 0.7})


def fast_gi(method: str) -> Builder:
    def build(scene: Scene) -> None:
        figures(scene)[0].cycles.ao_distance = 0.2
        assign(scene.cycles, use_fast_gi=True, fast_gi_method=method, ao_bounces_render=1)
        assign(scene.world.light_settings, ao_factor=0.6, distance=1.0)

    return build


CASES["scene/fast_gi_replace"] = fast_gi("REPLACE")
CASES["scene/fast_gi_add"] = fast_gi("ADD")


@case("scene")
def portal_in_a_wall(scene: Scene) -> None:
    floor()
    monkey(matte(0.8, 0.2, 0.1))
    room = shape("cube", matte(0.7, 0.7, 0.7), location=(0, 0, 2), scale=(4, 7, 2.5))
    window = shape("cube", location=(4, 0, 2), scale=(0.5, 0.8, 0.6), hide_render=True)
    room.modifiers.new("Walls", "SOLIDIFY")
    room.modifiers.new("Window", "BOOLEAN").object = window
    sky(scene, (0.8, 0.9, 1, 1), 30)
    portal = assign(bpy.data.lights.new("Portal", "AREA"), shape="RECTANGLE", size=1.2, size_y=1.6)
    portal.cycles.is_portal = True
    link(portal, location=(3.99, 0, 2), rotation_euler=(0, 1.5708, 0))


@case("scene")
def ray_visibility(scene: Scene) -> None:
    head, cube, sphere = trio(scene)
    head.visible_camera = cube.visible_shadow = sphere.visible_diffuse = False


@case("scene")
def holdout_and_shadow_catcher(scene: Scene) -> None:
    trio(scene)[1].is_holdout = True
    scene.objects["Plane"].is_shadow_catcher = scene.render.film_transparent = True


@case("scene")
def light_linking(scene: Scene) -> None:
    receivers = bpy.data.collections.new("Receivers")
    receivers.objects.link(trio(scene)[1])
    lamp("POINT", 900, (-2, -3, 3)).light_linking.receiver_collection = receivers


@case("scene")
def material_override(scene: Scene) -> None:
    trio(scene)
    scene.view_layers[0].material_override = matte(0.7, 0.7, 0.4)
