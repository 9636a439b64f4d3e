"""Ordinary set-ups that other Blender engines are publicly reported to get wrong."""

import bpy
from bpy.types import Scene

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
    shape,
    sky,
    studio,
    surface,
)


@case("core")
def mirrored_lights(scene: Scene) -> None:
    floor()
    lamp("AREA", 60, (-1, 0, 1.5)).scale = (-1, -1, -1)
    lamp("AREA", 60, (1.5, 0, 1.5), color=(0.2, 0.4, 1)).scale = (-2, 0.5, 1)
    shape("plane", surface("Emission", {"Strength": 3}), location=(0, 1.5, 1), scale=(0.5, 0.5, -1))


@case("core")
def weighted_normals(scene: Scene) -> None:
    studio(scene)
    cube = shape(
        "cube",
        surface("BsdfPrincipled", {"Metallic": 1, "Roughness": 0.2}),
        smooth=True,
        scale=(0.8,) * 3,
    )
    cube.modifiers.new("Bevel", "BEVEL").width = 0.2
    cube.modifiers.new("Normals", "WEIGHTED_NORMAL")


@case("core")
def empty_and_degenerate_meshes(scene: Scene) -> None:
    studio(scene)
    link(bpy.data.meshes.new("Empty"))
    monkey(matte(0.8, 0.1, 0.1), scale=(0, 0, 0))
    cube = shape("cube", smooth=True, scale=(0.7,) * 3)
    cube.data.vertices[0].co = cube.data.vertices[1].co = cube.data.vertices[2].co
    profile = bpy.data.meshes.new("Profile")
    profile.from_pydata([(0.3, 0, 0), (0.1, 0, 1)], [(0, 1)], [])
    link(profile, location=(1.5, -0.5, 0)).modifiers.new("Screw", "SCREW")


@case("core")
def unfinished_materials(scene: Scene) -> None:
    sky(scene, (0.8, 0.8, 0.8, 1))
    no_output, unlinked, bare_colour, no_image, missing_file = (material() for _ in range(5))
    node(unlinked, "OutputMaterial")
    node(bare_colour, "OutputMaterial", {"Surface": node(bare_colour, "RGB")})
    finish(no_image, "BsdfDiffuse", {"Color": node(no_image, "TexImage")})
    gone = assign(bpy.data.images.new("Gone", 4, 4), source="FILE", filepath="//no/such/file.png")
    finish(missing_file, "BsdfDiffuse", {"Color": node(missing_file, "TexImage", image=gone)})
    no_nodes = assign(bpy.data.materials.new("Plain"), diffuse_color=(0.1, 0.6, 0.2, 1))
    for look, centre in zip(
        (no_output, unlinked, bare_colour, no_image, missing_file, no_nodes),
        grid(scene, 6),
        strict=False,
    ):
        ball(look, location=centre, scale=(0.9,) * 3)


@case("core")
def portrait_with_shift(scene: Scene) -> None:
    studio(scene)
    monkey(matte(0.8, 0.1, 0.1))
    scene.render.resolution_x = 72
    assign(scene.camera.data, shift_x=0.2, shift_y=-0.1, sensor_fit="HORIZONTAL")
    scene.camera.scale = (2, 2, 2)


@case("core")
def hidden_in_viewport_only(scene: Scene) -> None:
    studio(scene)
    closed_eye, disabled = (
        shape("cube", matte(0.1, 0.2, 0.8), location=(x, 0, 0.5), scale=(0.5,) * 3) for x in (-1, 1)
    )
    closed_eye.hide_set(True)
    disabled.hide_viewport = True


@case("nodes")
def link_on_hidden_socket(scene: Scene) -> None:
    studio(scene)
    look = material()
    maths = node(look, "VectorMath", {0: node(look, "TexCoord")})
    monkey(finish(look, "BsdfDiffuse", {"Color": maths}))
    maths.operation = "DOT_PRODUCT"
