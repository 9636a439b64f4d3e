"""Pairs of features that each work alone, and once differed from Cycles together."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Material, Object, Scene

from node_builder import built_by_nodes
from props import RED, variations
from stage import (
    CASES,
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
    shape,
    sky,
    studio,
    surface,
)

crossing = case("crossing")


def since(*version: int) -> Callable:
    return crossing if bpy.app.version >= version else lambda builder: builder


def point(look: Material) -> Object:
    return built_by_nodes(shape("cube"), look, lambda add, _: add("Points", {"Radius": 1.0}))


def glowing(kind: str, **properties: object) -> Material:
    look = material()
    return finish(look, "Emission", {"Color": node(look, kind, **properties)})


def metal() -> Material:
    return surface("BsdfPrincipled", {"Metallic": 1.0, "Roughness": 0.25})


def wisps() -> Material:
    look = material()
    noise = node(look, "TexNoise", {"Scale": 3.0})
    density = node(look, "MapRange", {0: noise, 1: 0.5, 2: 0.55, 4: 20.0})
    return finish(look, "VolumePrincipled", {"Density": density})


@crossing
def texture_on_volume_objects(scene: Scene) -> None:
    scene.render.resolution_y = 48
    studio(scene)
    cloud = link(bpy.data.volumes.new("Cloud"))
    source = ball(None, hide_render=True, location=(-1, 0, 1))
    cloud.modifiers.new("Fill", "MESH_TO_VOLUME").object = source
    cloud.data.materials.append(wisps())
    made = monkey(None, location=(1.2, 0, 1))
    built_by_nodes(made, wisps(), lambda add, mesh: add("MeshToVolume", {0: mesh}))


def colour_grid(scene: Scene, values: dict) -> None:
    def cube(add: Callable, _: object) -> bpy.types.Node:
        sizes = {f"Resolution {axis}": 8 for axis in "XYZ"}
        volume = add("VolumeCube", {"Density": values["density"], **sizes})
        density = add("GetNamedGrid", {0: volume, "Name": "density", "Remove": False})
        colours = add("FieldToGrid", {0: density.outputs["Grid"]})
        colours.grid_items.new("VECTOR", "Colour")
        add.link(add("FunctionNodeInputVector", vector=(0.9, 0.5, 0.2)), colours.inputs[1])
        if values["ends"]:
            colours = add("SetGridBackground", {0: colours}, data_type="VECTOR")
        inputs = {0: volume, "Name": "color", "Grid": colours}
        return add("StoreNamedGrid", inputs, data_type="VECTOR_FLOAT")

    studio(scene)
    scene.render.resolution_y = 32
    look = surface("VolumePrincipled", {"Color": (1, 1, 1, 1), "Color Attribute": "color"})
    built_by_nodes(shape("cube", location=(0, 0, 1.3)), look, cube)


if bpy.app.version >= (5, 1):
    variations(
        "crossing",
        "colour_grid",
        colour_grid,
        {
            "with_a_background": {"density": 4.0, "ends": False},
            "that_ends_with_its_density": {"density": 10.0, "ends": True},
        },
    )


def creased(scene: Scene, values: dict) -> None:
    studio(scene)
    obj = shape(values["kind"], matte(0.8, 0.8, 0.8) if "matte" in values else metal(), smooth=True)
    modifier = obj.modifiers.new("Subdivision", "SUBSURF")
    if hasattr(modifier, "use_adaptive_subdivision"):
        modifier.use_adaptive_subdivision = True
    else:
        scene.cycles.feature_set, obj.cycles.use_adaptive_subdivision = "EXPERIMENTAL", True
    heights = [[obj.data.vertices[i].co.z for i in edge.vertices] for edge in obj.data.edges]
    creases = [values["crease"] * (abs(a - b) < 0.1) for a, b in heights]
    obj.data.attributes.new("crease_edge", "FLOAT", "EDGE").data.foreach_set("value", creases)


variations(
    "crossing",
    "creases",
    creased,
    {
        "on_rims": {"kind": "cylinder", "crease": 1.0},
        "on_matte_rims": {"kind": "cylinder", "crease": 1.0, "matte": True},
        "that_are_shallow": {"kind": "uv_sphere", "crease": 1.0},
        "that_are_soft": {"kind": "cube", "crease": 0.4},
        "that_are_nearly_sharp": {"kind": "cube", "crease": 0.9},
    },
)


@since(5, 2)
def existing_texture_cache(scene: Scene) -> None:
    sky(scene, (1, 1, 1, 1))
    y, x = np.mgrid[:1024, :1024]
    image = assign(bpy.data.images.new("Checker", 1024, 1024), file_format="PNG")
    checks = (x // 4 + y // 4) % 2
    image.pixels.foreach_set(np.stack([checks] * 3 + [x * 0 + 1], -1).astype(np.float32).ravel())
    image.save(filepath=(path := str(Path("checker.png").resolve())))
    look = material()
    texture = node(look, "TexImage", image=bpy.data.images.load(path))
    shape(
        "plane", finish(look, "BsdfDiffuse", {"Color": texture}), location=(0, 0, 0), scale=(6,) * 3
    )
    scene.cycles.samples, scene.render.use_auto_generate_texture_cache = 1, True
    bpy.ops.render.render()  # Cycles leaves its .tx file beside the image.
    scene.render.use_auto_generate_texture_cache = False


@since(5, 0)
def byte_colours_in_acescg(scene: Scene) -> None:
    bpy.ops.wm.set_working_color_space(working_space="ACEScg")
    for x, domain in ((-1.2, "POINT"), (1.2, "CORNER")):
        obj = ball(glowing("Attribute", attribute_name="c"), location=(x, 0, 0.8), scale=(0.6,) * 3)
        for entry in obj.data.color_attributes.new("c", "BYTE_COLOR", domain).data:
            entry.color = (0.05, 0.8, 0.05, 1)
    hair = obj.modifiers.new("Hair", "PARTICLE_SYSTEM").particle_system.settings
    assign(hair, type="HAIR", count=200, hair_length=0.8, radius_scale=0.1)


@since(5, 0)
def spectra_in_acescg(scene: Scene) -> None:
    bpy.ops.wm.set_working_color_space(working_space="ACEScg")
    sky(scene, (1, 1, 1, 1))
    film = {"Thin Film Thickness": 300.0, "Thin Film IOR": 2.2}
    for x, metallic in ((-1, 1.0), (1, 0.0)):
        inputs = film | {"Base Color": (0.3 * metallic,) * 3 + (1,), "Metallic": metallic}
        ball(surface("BsdfPrincipled", inputs), location=(x, 0, 0.8))


@since(4, 5)
def custom_normals_on_flat_faces(scene: Scene) -> None:
    def with_normals(domain: str, add: Callable, mesh: object) -> bpy.types.Node:
        inputs = {0: mesh, "Custom Normal": add("InputPosition")}
        return add("SetMeshNormal", inputs, mode="FREE", domain=domain)

    lamp("SUN", 3)
    for i, centre in enumerate(grid(scene, 9)):
        obj = shape("cube", location=centre, scale=(0.55,) * 3, rotation_euler=(0.6, 0.5, 0))
        smooth = ([False] * 6, [True, False] * 3, [True] * 6)[i // 3]
        obj.data.polygons.foreach_set("use_smooth", smooth)
        built_by_nodes(obj, matte(*RED), partial(with_normals, ("POINT", "CORNER", "FACE")[i % 3]))


@crossing
def volume_in_a_point(scene: Scene) -> None:
    studio(scene)
    look = material()
    inside = node(look, "VolumeAbsorption", {0: (0.9, 0.1, 0.1, 1), 1: 2.0})
    node(look, "OutputMaterial", {"Surface": node(look, "BsdfGlass"), "Volume": inside})
    point(look)


@crossing
def skin_on_a_point(scene: Scene) -> None:
    sky(scene, (1, 1, 1, 1))
    point(surface("BsdfPrincipled", {"Subsurface Weight": 1.0}))


@crossing
def squashed_point(scene: Scene) -> None:
    studio(scene)
    point(surface("BsdfPrincipled", {"Roughness": 0.3})).scale = (1.8, 1.3, 0.5)


def overlapping(scene: Scene, values: dict) -> None:
    scene.render.resolution_y = 32
    sky(scene, (1, 1, 1, 1))
    look = surface("VolumePrincipled", {"Color": (0, 0, 0, 1), "Density": values["density"]})
    for i in range(values["count"]):
        size = values["size"] * (1 + i * 0.025)
        shape("cube", look, location=(i * 0.013, i * 0.017, 1), scale=(size,) * 3)


variations(
    "crossing",
    "volumes",
    overlapping,
    {
        "twelve": {"count": 12, "size": 1, "density": 0.1},
        "around_the_camera": {"count": 20, "size": 7, "density": 0.003},
        "past_the_limit": {"count": 40, "size": 0.6, "density": 0.02},
    },
)


def seen_from(scene: Scene, values: dict) -> None:
    key = studio(scene)
    ball(matte(*RED))
    if values["lamp"]:
        scene.camera = lamp(values["lamp"], 100)
    else:
        scene.camera = link(None, location=key.location, rotation_euler=key.rotation_euler)


variations(
    "crossing",
    "seen_from",
    seen_from,
    {"area_lamp": {"lamp": "AREA"}, "spot": {"lamp": "SPOT"}, "empty": {"lamp": None}},
)


@crossing
def flattened_lamps(scene: Scene) -> None:
    floor()
    ball(matte(*RED))
    for kind, energy in (("POINT", 30), ("SPOT", 200), ("AREA", 60), ("SUN", 0.5)):
        for axis in range(3):
            lamp(kind, energy, color=np.eye(3)[axis]).scale[axis] = 0


def moving_square(scene: Scene, look: Material, velocity: Callable) -> Object:
    obj = shape("plane", look, smooth=True, location=grid(scene, 1)[0])
    values = [value for vertex in obj.data.vertices for value in velocity(vertex.co)]
    obj.data.attributes.new("velocity", "FLOAT_VECTOR", "POINT").data.foreach_set("vector", values)
    scene.render.use_motion_blur = True
    return obj


def showing_normals() -> Material:
    look = material()
    x = node(look, "SeparateXYZ", {0: node(look, "NewGeometry").outputs["Normal"]})
    return finish(
        look, "Emission", {"Strength": node(look, "Math", {0: x, 1: x}, operation="MULTIPLY")}
    )


@crossing
def normals_under_velocity(scene: Scene) -> None:
    moving_square(scene, showing_normals(), lambda at: (0, 0, at.x * 48))


@crossing
def sharp_edges_under_velocity(scene: Scene) -> None:
    scene.render.use_motion_blur = True
    for centre, flat_faces in zip(grid(scene, 2), (0, 200), strict=True):
        mesh = monkey(
            showing_normals(), location=centre, scale=(0.7,) * 3, rotation_euler=(-1.5, 0, 0)
        ).data
        mesh.set_sharp_from_angle(angle=0.6)
        mesh.polygons.foreach_set(
            "use_smooth", [i >= flat_faces for i in range(len(mesh.polygons))]
        )
        values = [value for vertex in mesh.vertices for value in (0, vertex.co.x * 48, 0)]
        mesh.attributes.new("velocity", "FLOAT_VECTOR", "POINT").data.foreach_set("vector", values)


@crossing
def velocity_read_under_blur(scene: Scene) -> None:
    sky(scene, (0.1, 0.1, 0.1, 1))
    moving_square(scene, glowing("Attribute", attribute_name="velocity"), lambda _: (0.2, 0.5, 0.8))


@crossing
def attributes_in_volumes(scene: Scene) -> None:
    def with_constant(add: Callable, mesh: object) -> bpy.types.Node:
        return add("StoreNamedAttribute", {0: mesh, "Name": "glow", "Value": 0.25})

    def with_varying(add: Callable, mesh: object) -> bpy.types.Node:
        return add("StoreNamedAttribute", {0: mesh, "Name": "glow", "Value": add("InputIndex")})

    sky(scene, (0.1, 0.1, 0.1, 1))
    scene.render.resolution_y = 48
    cells = [("glow", with_constant), ("glow", with_varying)]
    cells += [(name, with_constant) for name in ("generated", "position", "N", "uv", "density")]
    for (name, build), centre in zip(
        cells, [(0.8 * i - 0.4, 2, 1) for i in range(len(cells))], strict=True
    ):
        look = material()
        glow = node(look, "Emission", {"Color": node(look, "Attribute", attribute_name=name)})
        node(look, "OutputMaterial", {"Volume": glow})
        built_by_nodes(shape("cube", location=centre, scale=(0.35, 0.8, 0.8)), look, build)
    grid(scene, 9)


def hair_shadow(colour: tuple, scene: Scene) -> None:
    floor()
    lamp("SUN", 3, (0, 0, 5), angle=0.0)
    grid(scene, 1)
    look = material()
    along = node(look, "HairInfo").outputs["Intercept"]
    solid = node(look, "Math", {0: along, 1: 0.6, 2: 0.12}, operation="COMPARE")
    clear = node(look, "BsdfTransparent", {"Color": colour})
    finish(look, "MixShader", {0: solid, 1: clear, 2: node(look, "BsdfDiffuse")})
    hair = bpy.data.hair_curves.new("Hair")
    hair.add_curves([4])
    hair.points.foreach_set("position", [part for x in range(4) for part in (x - 1.5, 0, 1)])
    hair.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", [0.4] * 4)
    hair.materials.append(look)
    link(hair, visible_camera=False, visible_diffuse=False)


CASES["crossing/hair_shadow_between_keys"] = partial(hair_shadow, (1, 1, 1, 1))
CASES["crossing/hair_shadow_in_colour"] = partial(hair_shadow, (1, 0.5, 0.1, 1))
