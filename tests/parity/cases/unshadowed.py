"""Objects that stop scattered rays but not shadow rays, or the reverse. How much light they take
then depends on how a renderer weighs the two."""

from bpy.types import Scene

from props import RED, variations
from stage import (
    ball,
    case,
    finish,
    floor,
    lamp,
    material,
    matte,
    node,
    picture,
    shape,
    sky,
    surface,
)


def daylight(scene: Scene) -> None:
    sky(scene, lambda world: node(world, "TexEnvironment", image=picture()))
    scene.render.resolution_y = 48


def room(scene: Scene, values: dict) -> None:
    """Its window's pane casts no shadow, as is usual in interiors."""
    daylight(scene)
    walls = shape("cube", matte(0.8, 0.8, 0.8), location=(0, -2, 1.7), scale=(3, 5, 1.7))
    opening = shape("cube", location=(3, 0, 1.7), scale=(0.5, 2.5, 1.4), hide_render=True)
    walls.modifiers.new("Thick", "SOLIDIFY").thickness = 0.02
    walls.modifiers.new("Window", "BOOLEAN").object = opening
    look = material()
    is_shadow = node(look, "LightPath").outputs["Is Shadow Ray"]
    finish(
        look,
        "MixShader",
        {0: is_shadow, 1: node(look, "BsdfGlass"), 2: node(look, "BsdfTransparent")},
    )
    by_nodes = values.get("by_nodes", False)
    pane = shape("cube", look if by_nodes else surface("BsdfGlass"), visible_shadow=by_nodes)
    pane.location, pane.scale, scene.camera.data.lens = (3.1, 0, 1.7), (0.01, 3, 2), 24
    if values["lamp"]:
        lamp("POINT", values["lamp"], (-2, 1, 2.5))


variations(
    "scene",
    "pane_without_shadow",
    room,
    {"alone": {"lamp": 0}, "with_a_lamp": {"lamp": 20}, "by_nodes": {"lamp": 20, "by_nodes": True}},
)


def hidden_ball(scene: Scene, values: dict) -> None:
    floor()
    setattr(ball(matte(*RED)), values["ray"], False)
    scene.render.resolution_y = 48
    if values["is_lit_by_world"]:
        daylight(scene)
        lamp("SPOT", 600)
    else:
        lamp("AREA", 100, (0, 0, 3), size=5)
        lamp("POINT", 300)
        ball(surface("Emission", {"Strength": 3}), location=(-2.2, 0, 1))


variations(
    "scene",
    "hidden_from",
    hidden_ball,
    {
        "shadows_of_the_world": {"ray": "visible_shadow", "is_lit_by_world": True},
        "diffuse_rays_of_the_world": {"ray": "visible_diffuse", "is_lit_by_world": True},
        "shadows_of_large_lamps": {"ray": "visible_shadow", "is_lit_by_world": False},
    },
)


@case("scene")
def glow_that_only_diffuse_rays_see(scene: Scene) -> None:
    floor()
    scene.render.resolution_y = 48
    look = material()
    is_diffuse = node(look, "LightPath").outputs["Is Diffuse Ray"]
    strength = node(look, "Math", {0: is_diffuse, 1: 20, 2: 1}, operation="MULTIPLY_ADD")
    ball(finish(look, "Emission", {"Strength": strength}))
