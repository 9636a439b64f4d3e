"""Gaussian splats."""

import bpy
import numpy as np
from bpy.types import Material, Object, Scene

from props import animate
from stage import assign, ball, case, finish, link, material, node, studio, surface


def splats(
    look: Material | None = None, count: int = 60, terms: int = 15, **values: object
) -> Object:
    random = np.random.default_rng(1)
    cloud = bpy.data.pointclouds.new("Splats")
    cloud.resize(count)
    cloud.type = "GAUSSIAN_SPLAT"
    cloud.attributes["position"].data.foreach_set("vector", random.uniform(-0.8, 0.8, count * 3))
    stored = {
        "scale": ("FLOAT_VECTOR", np.exp(random.uniform(-5, -1.2, (count, 3)))),
        "rotation": ("QUATERNION", random.normal(size=(count, 4))),
        "radiance:base": (
            "FLOAT4",
            random.uniform((-1.5, -1.5, -1.5, 0), (1.5, 1.5, 1.5, 1.2), (count, 4)),
        ),
        **{
            f"radiance:sh_{i}": ("FLOAT_VECTOR", random.normal(0, 0.2, (count, 3)))
            for i in range(terms)
        },
    }
    for name, (kind, numbers) in stored.items():
        field = "value" if kind == "QUATERNION" else "vector"
        cloud.attributes.new(name, kind, "POINT").data.foreach_set(field, numbers.ravel())
    if look:
        cloud.materials.append(look)
    return link(cloud, **({"location": (0, 0, 1)} | values))


def showing(kind: str, output: str, **properties: object) -> Material:
    look = material()
    return finish(look, "Emission", {"Color": node(look, kind, **properties).outputs[output]})


@case("splats")
def default_material(scene: Scene) -> None:
    scene.render.film_transparent = True
    splats(scale=(1.5,) * 3)


@case("splats")
def few_harmonics_in_acescg(scene: Scene) -> None:
    bpy.ops.wm.set_working_color_space(working_space="ACEScg")
    splats(terms=3, scale=(1.5,) * 3)


@case("splats")
def lit_and_mirrored(scene: Scene) -> None:
    studio(scene)
    look = material()
    splats(
        finish(look, "BsdfDiffuse", {"Color": node(look, "Attribute", attribute_name="radiance")}),
        location=(-0.8, 0, 1),
    )
    ball(surface("BsdfAnisotropic", {"Roughness": 0}), location=(1.3, 0.5, 0.8), scale=(0.7,) * 3)


@case("splats")
def instances(scene: Scene) -> None:
    studio(scene)
    first = splats(location=(-1, 0, 1), scale=(0.4, 0.9, 0.6))
    link(first.data, location=(1, 0, 1), scale=(-0.7,) * 3, rotation_euler=(0.4, 1, 2))


@case("splats")
def geometry_and_point_info(scene: Scene) -> None:
    shown = (("NewGeometry", "Position"), ("NewGeometry", "Normal"), ("PointInfo", "Radius"))
    for x, (kind, output) in zip((-1.3, 0, 1.3), shown, strict=True):
        splats(showing(kind, output), location=(x, 0, 1), scale=(0.5, 0.7, 1))


@case("splats")
def see_through(scene: Scene) -> None:
    studio(scene)
    splats(surface("BsdfPrincipled", {"Alpha": 0.5}))


@case("splats")
def in_motion(scene: Scene) -> None:
    animate(assign(splats()), "location", (-1, 0, 1), (1, 0, 1))
    scene.render.use_motion_blur = True
    scene.frame_set(1)
