"""Shadow caustics: casters between receivers and the lights that are marked for them."""

import numpy as np
from bpy.types import Material, Object, Scene

from props import animate, variations
from stage import (
    assign,
    ball,
    case,
    finish,
    floor,
    lamp,
    material,
    matte,
    monkey,
    node,
    shape,
    sky,
    surface,
)


def glass(**inputs: object) -> Material:
    return surface("BsdfGlass", {"Roughness": 0, "IOR": 1.33, **inputs})


def casting(obj: Object) -> Object:
    obj.cycles.is_caustics_caster = True
    return obj


def receiving(obj: Object) -> Object:
    obj.cycles.is_caustics_receiver = True
    return obj


def marked(light: Object) -> Object:
    light.data.cycles.is_caustics_light = True
    return light


def ripples(look: Material, height: float = 1.5) -> Object:
    """Shallow enough that each place below gets its light by one way."""
    sheet = shape("grid", look, smooth=True, location=(0.3, 0.5, height), scale=(1.5, 1.5, 1))
    for vertex in sheet.data.vertices:
        vertex.co.z = 0.035 * np.sin(4 * vertex.co.x) * np.cos(3 * vertex.co.y)
    return casting(sheet)


def under_water(scene: Scene, values: dict) -> None:
    receiving(floor())
    ripples(glass(Color=(0.7, 0.9, 1, 1)))
    marked(lamp(location=(0.8, 1, 5), **values))


variations(
    "caustics",
    "under_water",
    under_water,
    {
        "sun": {"kind": "SUN", "energy": 3},
        "point": {"kind": "POINT", "energy": 800, "shadow_soft_size": 0},
        "sphere": {
            "kind": "POINT",
            "energy": 800,
            "shadow_soft_size": 0.3,
            "use_soft_falloff": False,
        },
        "spot": {"kind": "SPOT", "energy": 800, "shadow_soft_size": 0.1, "spot_blend": 0.5},
        "area": {"kind": "AREA", "energy": 250, "size": 1},
        "beam": {"kind": "AREA", "energy": 10, "size": 2, "spread": 0},
    },
)


def through(scene: Scene, values: dict) -> None:
    receiving(floor())
    marked(lamp("POINT", 800, (0.8, 1, 5), shadow_soft_size=0.05))
    ripples(surface(**values))


variations(
    "caustics",
    "through",
    through,
    {
        "rough_glass": {"kind": "BsdfGlass", "inputs": {"Roughness": 0.3}, "distribution": "GGX"},
        "refraction": {
            "kind": "BsdfRefraction",
            "inputs": {"Roughness": 0.2},
            "distribution": "BECKMANN",
        },
        "principled": {
            "kind": "BsdfPrincipled",
            "inputs": {"Roughness": 0, "Transmission Weight": 0.8, "Base Color": (1, 0.4, 0.2, 1)},
        },
    },
)


@case("caustics")
def lens(scene: Scene) -> None:
    receiving(floor())
    marked(lamp("SUN", 2, (1, 1, 5)))
    casting(ball(glass(), location=(0, 0, 1.2), scale=(1.2, 1.2, 0.3)))


@case("caustics")
def glass_ball(scene: Scene) -> None:
    receiving(floor())
    marked(lamp("POINT", 800, (2, 2, 4), shadow_soft_size=0.1))
    casting(ball(glass(IOR=1.45), scale=(0.8,) * 3))


@case("caustics")
def beside_other_lights_and_objects(scene: Scene) -> None:
    receiving(floor())
    receiving(monkey(matte(0.8, 0.3, 0.1), location=(-0.5, 0, 0.5), scale=(0.5,) * 3))
    ball(matte(0.2, 0.8, 0.2), location=(0.8, 0, 0.4), scale=(0.4,) * 3)
    ripples(glass())
    marked(lamp("POINT", 500, (0.8, 1, 5), shadow_soft_size=0.2))
    lamp("AREA", 80, (-3, -2, 1.2), size=1)


@case("caustics")
def sun_beside_a_lamp(scene: Scene) -> None:
    receiving(floor())
    ripples(glass())
    marked(lamp("SUN", 1, (0.8, 1, 5)))
    lamp("POINT", 300, (-3, -2, 1.2))


@case("caustics")
def from_the_world(scene: Scene) -> None:
    receiving(floor())
    ripples(glass())
    sky(scene, lambda world: node(world, "TexSky", sun_elevation=1.2), 0.03)
    scene.world.cycles.is_caustics_light = True


@case("caustics")
def flat_faces_cast_none(scene: Scene) -> None:
    receiving(floor())
    marked(lamp("AREA", 250, (0.8, 1, 5), size=1))
    casting(assign(shape("cube", glass()), scale=(1, 1, 0.2)))


def over_floor(scene: Scene, look: Material | None = None) -> tuple[Object, Object, Object]:
    light = marked(lamp("POINT", 800, (0.8, 1, 5), shadow_soft_size=0.1))
    return receiving(floor()), ripples(look or glass()), light


@case("caustics")
def on_a_shadow_catcher(scene: Scene) -> None:
    scene.render.film_transparent = True
    over_floor(scene, glass(Color=(0.6, 0.6, 0.6, 1)))[0].is_shadow_catcher = True


@case("caustics")
def through_a_moving_textured_caster(scene: Scene) -> None:
    look = material()
    finish(look, "BsdfGlass", {"Roughness": 0, "Color": node(look, "TexChecker")})
    animate(over_floor(scene, look)[1], "location", (-0.5, 0.5, 1.5), (1, 0.5, 1.5))
    scene.render.use_motion_blur = True
    scene.frame_set(1)


@case("caustics")
def in_absorbing_water(scene: Scene) -> None:
    look = material()
    inside = node(look, "VolumeAbsorption", {"Color": (0.2, 0.7, 0.9, 1), "Density": 2})
    skin = node(look, "BsdfGlass", {"Roughness": 0, "IOR": 1.1})
    node(look, "OutputMaterial", {"Surface": skin, "Volume": inside})
    receiving(floor())
    marked(lamp("SUN", 3, (1, 1, 5)))
    casting(ball(look, location=(0, 0, 0), scale=(2, 2, 0.7)))


@case("caustics")
def on_skin(scene: Scene) -> None:
    skin = surface("BsdfPrincipled", {"Subsurface Weight": 0.7})
    over_floor(scene)
    receiving(ball(skin, location=(0, 0, 0.6), scale=(0.6,) * 3))
