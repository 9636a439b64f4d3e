"""Curves, particle hair and point clouds, with what shaders read of them."""

import bpy
import numpy as np
from bpy.types import Scene

from props import RED, chain, geometry_nodes, variations
from stage import (
    assign,
    ball,
    case,
    finish,
    link,
    material,
    matte,
    monkey,
    node,
    picture,
    studio,
    surface,
)


def shown(kind: str, output: str, **properties: object) -> bpy.types.Material:
    look = material()
    return finish(look, "BsdfDiffuse", {"Color": node(look, kind, **properties).outputs[output]})


def tuft(look: bpy.types.Material, place: tuple, strands: int = 12) -> bpy.types.Object:
    """Thick and bent, so that the shape of each strand shows."""
    hair, random = bpy.data.hair_curves.new("Hair"), np.random.default_rng(7)
    hair.add_curves([4] * strands)
    steps = random.normal(size=(strands, 4, 3)) * 0.14 + (0, 0, 0.22)
    hair.points.foreach_set("position", steps.cumsum(axis=1).astype(np.float32).ravel())
    for name, kind, domain, field, values in (
        ("radius", "FLOAT", "POINT", "value", np.tile([0.06, 0.05, 0.04, 0.01], strands)),
        ("tint", "FLOAT_COLOR", "POINT", "color", random.random(strands * 16)),
        ("root", "FLOAT2", "CURVE", "vector", random.random(strands * 2)),
    ):
        hair.attributes.new(name, kind, domain).data.foreach_set(field, values)
    hair.materials.append(look)
    return link(hair, location=place, rotation_euler=(0.2, 0, 1), scale=(1.1,) * 3)


def with_tufts(scene: Scene, values: dict) -> None:
    studio(scene)
    assign(scene.cycles_curves, **values)
    looks = [shown("HairInfo", name) for name in ("Intercept", "Length", "Random", "Thickness")]
    looks += [
        shown("HairInfo", "Tangent Normal"),
        shown("Attribute", "Color", attribute_name="tint"),
    ]
    looks += [shown("TexCoord", name) for name in ("UV", "Generated", "Normal")]
    for i, look in enumerate(looks):
        tuft(look, (i % 3 * 1.2 - 1.2, 0, i // 3 * 0.9 - 0.3))


variations("hair", "info", with_tufts, {"ribbons": {}, "round": {"shape": "THICK"}})
if bpy.app.version >= (5, 0):
    variations("hair", "info", with_tufts, {"lines": {"shape": "THICK_LINEAR"}})


@case("hair")
def particle_hair_from_emitter(scene: Scene) -> None:
    """Two systems with their own materials, on an emitter that is also instanced."""
    studio(scene)
    textured = material()
    finish(textured, "BsdfDiffuse", {"Color": node(textured, "TexImage", image=picture())})
    emitter = ball(textured, scale=(0.4,) * 3, location=(-0.8, 0, 1), rotation_euler=(1, 0, 0))
    emitter.data.materials.append(shown("Attribute", "Color", attribute_name="Paint"))
    paint = emitter.data.color_attributes.new("Paint", "BYTE_COLOR", "CORNER").data
    paint.foreach_set("color", np.random.default_rng(2).random(len(paint) * 4))
    for slot, values in enumerate(({"shape": 0.5}, {"child_type": "INTERPOLATED"}), 1):
        system = emitter.modifiers.new("Fur", "PARTICLE_SYSTEM").particle_system
        assign(system.settings, type="HAIR", count=60, hair_length=0.5 * slot, material=slot)
        assign(system.settings, radius_scale=0.2, rendered_child_count=2, **values)
    group = bpy.data.collections.new("Furry")
    group.objects.link(emitter)
    link(None, instance_type="COLLECTION", instance_collection=group, location=(1.7, 0, 0))


@case("scene")
def point_info(scene: Scene) -> None:
    studio(scene)
    for i, output in enumerate(("Position", "Radius", "Random")):
        head = monkey(None, location=(i * 1.3 - 1.3, 0, 1), scale=(0.5,) * 3)
        chain(head, shown("PointInfo", output), ("MeshToPoints", {"Radius": 0.15}))
    chain(monkey(None, location=(0, 2, 2)), matte(0.8, 0.8, 0.8), ("MeshToCurve", {}))


@case("hair")
def info_curve_types(scene: Scene) -> None:
    """Cycles draws all through their control points, and Blender 5 poly curves straight."""
    studio(scene)
    for x, kind in ((-0.7, "NURBS"), (0.7, "POLY")):
        tree, curves, end = geometry_nodes(tuft(shown("HairInfo", "Intercept"), (x, 0, 0.4)))
        convert = assign(tree.nodes.new("GeometryNodeCurveSplineType"), spline_type=kind)
        tree.links.new(curves, convert.inputs[0])
        tree.links.new(convert.outputs[0], end)


@case("scene")
def point_cloud(scene: Scene) -> None:
    studio(scene)
    chain(monkey(None), matte(*RED), ("MeshToPoints", {"Radius": 0.07}))


def with_hair(scene: Scene, values: dict) -> None:
    studio(scene)
    hair, strands = bpy.data.hair_curves.new("Hair"), 2500
    hair.add_curves([4] * strands)
    roots = np.random.default_rng(4).normal(size=(strands, 1, 3))
    roots /= np.linalg.norm(roots, axis=-1, keepdims=True)
    along = np.linspace(0, 1, 4).reshape(1, 4, 1)
    points = roots * (0.4 + 0.7 * along) - along**2 * (0, 0, 0.3)
    hair.points.foreach_set("position", points.astype(np.float32).ravel())
    hair.attributes.new("radius", "FLOAT", "POINT").data.foreach_set(
        "value", [0.012, 0.01, 0.007, 0.002] * strands
    )
    hair.materials.append(surface(**values))
    link(hair, location=(0, 0, 1.3))


variations(
    "hair",
    "curves",
    with_hair,
    {
        "diffuse": {"kind": "BsdfDiffuse"},
        "chiang": {
            "kind": "BsdfHairPrincipled",
            "model": "CHIANG",
            "parametrization": "MELANIN",
            "inputs": {"Melanin": 0.4},
        },
        "huang": {
            "kind": "BsdfHairPrincipled",
            "model": "HUANG",
            "inputs": {"Color": (0.6, 0.3, 0.1, 1)},
        },
    },
)


@case("hair")
def particle_hair(scene: Scene) -> None:
    studio(scene)
    system = (
        ball(matte(*RED), scale=(0.6,) * 3).modifiers.new("Fur", "PARTICLE_SYSTEM").particle_system
    )
    assign(
        system.settings,
        type="HAIR",
        count=300,
        hair_length=0.8,
        radius_scale=0.04,
        child_type="SIMPLE",
        rendered_child_count=4,
    )
