"""Runs inside Blender: bakes each case in both engines, with two seeds.

Its arguments are a folder, which gets CASE.npz, and optionally the beginnings of cases' names.
"""

import sys
from functools import partial
from pathlib import Path

import bpy
import numpy as np

sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE), str(HERE / "cases")]

from baking import aim_at, baked, blank_image, pixels_of, select, unwrap  # noqa: E402
from stage import (  # noqa: E402
    assign,
    ball,
    finish,
    lamp,
    material,
    matte,
    monkey,
    node,
    reset,
    shape,
    sky,
    studio,
    surface,
)

LOBES = {"DIFFUSE", "GLOSSY", "TRANSMISSION"}
LIGHT = {"DIRECT", "INDIRECT"}
CASES = {}


def add(name, build, kind="COMBINED", **options):
    """`build` selects what is baked, and returns a function that reads the result."""
    CASES[name] = build, kind, options


def room(scene):
    studio(scene)
    sky(scene, lambda world: node(world, "TexChecker", {"Color2": (0.1, 0.2, 0.6, 1)}), 0.4)
    lamp("SUN", 1, (-3, -1, 3), angle=0.3)
    shape("cube", matte(0.1, 0.8, 0.1), location=(1.7, -0.4, 1.5), scale=(0.5,) * 3)
    ball(surface("Emission", {"Strength": 6}), location=(-1.6, -0.8, 1.4), scale=(0.3,) * 3)
    scene.world.light_settings.distance = 2
    scene.cycles.film_exposure = 1.3


def layered():
    look = material()
    noise = node(look, "TexNoise", {"Vector": node(look, "UVMap"), "Scale": 6})
    inputs = {
        "Base Color": node(look, "TexChecker", {"Color2": (0.8, 0.1, 0.1, 1), "Scale": 3}),
        "Roughness": noise,
        "Transmission Weight": 0.4,
        "Coat Weight": 0.3,
        "Coat Roughness": 0.2,
        "Emission Color": (0.2, 0.1, 0, 1),
        "Emission Strength": 1,
    }
    return finish(look, "BsdfPrincipled", inputs)


def head(scene, look=layered, **values):
    room(scene)
    return partial(pixels_of, aim_at(unwrap(monkey(look(), **values))))


def positions(scene):
    """Cycles gives the sum over its samples."""
    read = head(scene, location=(0.5, -0.5, 1))
    divisors = {"CYCLES": (*[scene.cycles.samples] * 3, 1), "KILN": 1}
    return lambda: read() / divisors[scene.render.engine]


for kind in ("COMBINED", "AO", "SHADOW", "NORMAL", "UV", "ROUGHNESS", "EMIT", "ENVIRONMENT"):
    add(f"type_{kind}", head, kind)
add("type_POSITION", positions, "POSITION")
for kind in sorted(LOBES):
    add(f"type_{kind}", head, kind, pass_filter=LIGHT | {"COLOR"})
    for parts in ({"COLOR"}, LIGHT, {"DIRECT", "COLOR"}, {"INDIRECT"}):
        add(f"filter_{kind}_{'_'.join(sorted(parts))}", head, kind, pass_filter=parts)
for left_out in sorted(LIGHT | LOBES | {"EMIT"}):
    add(f"filter_without_{left_out}", head, pass_filter=(LIGHT | LOBES | {"EMIT"}) - {left_out})
add("filter_only_diffuse", head, pass_filter=LIGHT | {"DIFFUSE"})
add("filter_only_emission", head, pass_filter={"EMIT"})
add("normal_in_object", partial(head, rotation_euler=(1, 0, 2)), "NORMAL", normal_space="OBJECT")
add("normal_mirrored", partial(head, scale=(-1, 0.7, 1)), "NORMAL", normal_space="OBJECT")
add("mirrored", partial(head, scale=(-1, 0.7, 1)))
for margin in ("EXTEND", "ADJACENT_FACES"):
    add(f"margin_{margin}", head, "DIFFUSE", pass_filter={"COLOR"}, margin=3, margin_type=margin)


def bumpy():
    look = material()
    bump = node(look, "Bump", {"Height": node(look, "TexWave", {"Scale": 1}), "Distance": 0.1})
    return finish(look, "BsdfDiffuse", {"Normal": bump})


def displaced():
    look = matte(0.6, 0.6, 0.6)
    height = node(
        look, "Displacement", {"Height": node(look, "TexWave", {"Scale": 1}), "Scale": 0.1}
    )
    output = next(each for each in look.node_tree.nodes if each.type == "OUTPUT_MATERIAL")
    look.node_tree.links.new(height.outputs[0], output.inputs["Displacement"])
    return look


def veiled():
    look = material()
    colours = {"Color1": (0.8,) * 4, "Color2": (0.2,) * 4}
    steps = node(look, "TexChecker", {"Vector": node(look, "UVMap"), "Scale": 3} | colours)
    return finish(look, "BsdfPrincipled", {"Alpha": steps, "Emission Strength": 1})


def bevelled():
    look = material()
    return finish(look, "BsdfDiffuse", {"Normal": node(look, "Bevel", {"Radius": 0.2})})


def occluded():
    look = material()
    return finish(look, "Emission", {"Color": node(look, "AmbientOcclusion")})


for look in (bumpy, displaced, bevelled, veiled):
    add(f"look_{look.__name__}_NORMAL", partial(head, look=look), "NORMAL")
for kind in ("COMBINED", "AO", "ROUGHNESS", "UV", "DIFFUSE", "EMIT"):
    add(f"look_veiled_{kind}", partial(head, look=veiled), kind)
add("look_veiled_colour", partial(head, look=veiled), "DIFFUSE", pass_filter={"COLOR"})
add("look_occluded", partial(head, look=occluded), "EMIT")
add("look_skin", partial(head, look=lambda: surface("BsdfPrincipled", {"Subsurface Weight": 1})))
add(
    "look_rough_diffuse",
    partial(head, look=lambda: surface("BsdfDiffuse", {"Roughness": 0.3})),
    "ROUGHNESS",
)


def seen_from(kind, scene):
    scene.camera.data.type, scene.render.bake.view_from = kind, "ACTIVE_CAMERA"
    return head(scene, lambda: surface("BsdfPrincipled", {"Metallic": 1, "Roughness": 0.3}))


add("view_perspective", partial(seen_from, "PERSP"))
add("view_orthographic", partial(seen_from, "ORTHO"))


def without_a_camera(scene):
    bpy.data.objects.remove(scene.camera)
    scene.render.bake.view_from = "ACTIVE_CAMERA"
    return head(scene)


def in_fog(scene):
    shape("cube", surface("VolumeScatter", {"Density": 1}), location=(0, -1.5, 2), scale=(0.6,) * 3)
    return head(scene)


def with_modifiers(scene):
    read = head(scene)
    bpy.context.object.modifiers.new("Smooth", "SUBSURF").render_levels = 1
    return read


def adaptive(scene):
    assign(scene.cycles, use_adaptive_sampling=True, adaptive_threshold=0.05, samples=128)
    return head(scene)


def in_tiles(scene):
    assign(scene.cycles, use_auto_tile=True, tile_size=32)
    return head(scene)


def several_objects_and_images(scene):
    """Two share an image, and one of them has a second material with an image of its own."""
    room(scene)
    first, second = unwrap(monkey(layered())), ball(matte(0.2, 0.3, 0.9), location=(0, 2, 1))
    for corner in first.data.uv_layers[0].data:
        corner.uv.y /= 2
    for corner in second.data.uv_layers[0].data:
        corner.uv.y = 0.5 + corner.uv.y / 2
    shared, own = aim_at(second, aim_at(first)), blank_image()
    second.data.materials.append(look := matte(0.9, 0.9, 0.1))
    look.node_tree.nodes.active = assign(node(look, "TexImage", image=own), select=True)
    for face in second.data.polygons:
        face.material_index = face.center.x > 0
    select(first, second)
    return lambda: np.concatenate([pixels_of(shared), pixels_of(own)])


def udim(scene):
    room(scene)
    obj, image = unwrap(monkey(layered())), blank_image(tiled=True)
    with bpy.context.temp_override(edit_image=image):
        bpy.ops.image.tile_add(number=1002, fill=True, width=32, height=48, float=True)
    for corner in obj.data.uv_layers[0].data:
        corner.uv.x *= 2
    aim_at(obj, image)
    folder = Path(bpy.app.tempdir)
    assign(image, filepath_raw=str(folder / "tile.<UDIM>.exr"), file_format="OPEN_EXR").save()

    def read():
        image.save()
        tiles = [bpy.data.images.load(str(folder / f"tile.{n}.exr")) for n in (1001, 1002)]
        return np.concatenate([pixels_of(tile) for tile in tiles], axis=1)

    return read


def to_attribute(domain, scene):
    room(scene)
    obj = ball(layered())
    colours = obj.data.color_attributes.new("Baked", "FLOAT_COLOR", domain)
    obj.data.color_attributes.active_color = colours
    scene.render.bake.target = "VERTEX_COLORS"

    def read():
        values = np.empty((len(colours.data), 4), np.float32)
        obj.data.color_attributes["Baked"].data.foreach_get("color", values.reshape(-1))
        return values[: len(values) // 16 * 16].reshape(-1, 16, 4)

    return read


def selected_to_active(scene, has_cage=False):
    """Two detailed halves go onto a coarse ball."""
    room(scene)
    low = unwrap(shape("ico_sphere", matte(0.5, 0.5, 0.5), smooth=True))
    halves = [
        monkey(layered(), location=(0, -0.3, 1), scale=(0.8,) * 3),
        ball(bumpy(), location=(0, 0.2, 1), scale=(0.8,) * 3),
    ]
    options = assign(scene.render.bake, use_selected_to_active=True, cage_extrusion=0.4)
    if has_cage:
        cage = shape("ico_sphere", scale=(1.4, 1.3, 1.5))
        assign(options, use_cage=True, cage_object=cage)
    image = aim_at(low)
    select(*halves, low)
    return partial(pixels_of, image)


for build in (without_a_camera, in_fog, with_modifiers, adaptive, in_tiles, udim):
    add(f"scene_{build.__name__}", build)
add("scene_several_objects_and_images", several_objects_and_images)
add("attribute_on_points", partial(to_attribute, "POINT"))
add("attribute_on_corners", partial(to_attribute, "CORNER"))
add("attribute_of_occlusion", partial(to_attribute, "POINT"), "AO")
add("selected_normals", selected_to_active, "NORMAL")
add("selected_combined", selected_to_active)
add("selected_with_cage", partial(selected_to_active, has_cage=True), "NORMAL")

folder, *chosen = sys.argv[sys.argv.index("--") + 1 :]
for name, (build, kind, options) in CASES.items():
    if chosen and not name.startswith(tuple(chosen)):
        continue
    scene = reset()
    bpy.ops.preferences.addon_enable(module="bl_ext.user_default.kiln")
    assign(scene.cycles, use_adaptive_sampling=False, samples=32)
    scene.render.bake.margin = 0
    read = build(scene)
    found = {engine: baked(engine, kind, read, **options) for engine in ("CYCLES", "KILN")}
    np.savez(Path(folder, name), **found)
