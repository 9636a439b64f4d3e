"""Runs inside Blender 5 for job.py: writes a finished shot, with its assets, into a folder."""

import json
import sys
from pathlib import Path

import bpy
import numpy as np

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = map(str, (HERE, HERE.parents[1] / "parity/cases"))

from schedule import CUT_FRAME, FRAMES  # noqa: E402

from instancing import step  # noqa: E402
from props import geometry_nodes, textured  # noqa: E402
from stage import (  # noqa: E402
    aim,
    assign,
    ball,
    finish,
    link,
    material,
    monkey,
    node,
    reset,
    shape,
    studio,
    surface,
)
from strands import tuft  # noqa: E402

PASSES = ["z", "vector", "emit", "environment", "cryptomatte_object", "cryptomatte_material"]
PASSES += [
    f"{kind}_{part}"
    for kind in ("diffuse", "glossy", "transmission")
    for part in ("direct", "indirect", "color")
]


def over_the_shot(owner, path, first, last):
    for frame, value in ((0, first), (FRAMES + 1, last)):
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def write_texture(path, side, seed):
    random = np.random.default_rng(seed)
    patches = random.random((8, 8, 3)).repeat(side // 8, 0).repeat(side // 8, 1)
    colours = 0.9 * patches + 0.1 * random.random((side, side, 3))
    image = assign(bpy.data.images.new("Texture", side, side), file_format="PNG")
    image.pixels.foreach_set(np.dstack([colours, np.ones((side, side))]).astype("f4").ravel())
    image.save(filepath=str(path))
    bpy.data.images.remove(image)


def write_library(folder, side):
    """A head with two UDIM tiles."""
    reset()
    for number in (1001, 1002):
        write_texture(folder / f"skin.{number}.png", side, number)
    image = assign(bpy.data.images.load(str(folder / "skin.1001.png")), source="TILED")
    image.reload()
    look = material()
    finish(look, "BsdfPrincipled", {"Base Color": node(look, "TexImage", image=image)})
    head = monkey(look, location=(0, 0, 0))
    for corner in head.data.uv_layers[0].uv:
        corner.vector.x *= 2
    head.modifiers.new("Smooth", "SUBSURF")
    asset = bpy.data.collections.new("Head")
    asset.objects.link(head)
    bpy.data.libraries.write(str(folder / "assets.blend"), {asset})


def add_linked_head(folder):
    with bpy.data.libraries.load(str(folder / "assets.blend"), link=True) as (_, linked):
        linked.collections = ["Head"]
    head = link(None, instance_type="COLLECTION", instance_collection=linked.collections[0])
    assign(head, location=(-1.3, 0, 0.8), scale=(0.7,) * 3)
    over_the_shot(head, "rotation_euler", (0, 0, -0.6), (0, 0, 0.9))


def add_pebbles(count):
    look = material()
    finish(look, "BsdfPrincipled", {"Base Color": node(look, "ObjectInfo").outputs["Random"]})
    tree, ground, end = geometry_nodes(shape("plane", location=(0, 0, 0), scale=(4,) * 3))
    points = step(tree, "DistributePointsOnFaces", {"Mesh": ground, "Density": count / 4})
    pebble = step(tree, "MeshIcoSphere", {"Radius": 0.4 / count**0.5})
    pebble = step(tree, "SetMaterial", {"Geometry": pebble, "Material": look})
    tree.links.new(step(tree, "InstanceOnPoints", {"Points": points, "Instance": pebble}), end)


def add_screen(folder):
    for frame in range(1, FRAMES + 1):
        write_texture(folder / f"screen.{frame:04}.png", 64, frame)
    look = textured(
        assign(bpy.data.images.load(str(folder / "screen.0001.png")), source="SEQUENCE")
    )
    assign(look.node_tree.nodes["Image Texture"].image_user, frame_duration=FRAMES)
    shape("plane", look, location=(-0.4, 2.5, 1.2), rotation_euler=(1.5, 0, 0))


def add_smoke(folder, side):
    """A puff that rises, with a file for each frame."""
    bpy.utils.expose_bundled_modules()
    import openvdb

    x, y, z = np.mgrid[0:side, 0:side, 0:side] / side - 0.5
    for frame in range(1, FRAMES + 1):
        height = 0.4 * frame / FRAMES - 0.2
        density = (1 - np.sqrt(x * x + y * y + (z - height) ** 2) / 0.28).clip(0)
        grid = assign(openvdb.FloatGrid(), name="density")
        grid.copyFromArray(density.astype("f4"))
        grid.transform = openvdb.createLinearTransform(2 / side)
        openvdb.write(str(folder / f"smoke.{frame:04}.vdb"), [grid])
    volume = assign(bpy.data.volumes.new("Smoke"), filepath=str(folder / "smoke.0001.vdb"))
    assign(volume, is_sequence=True, frame_duration=FRAMES)
    volume.materials.append(surface("VolumePrincipled", {"Density": 8}))
    link(volume, name="Smoke", location=(0.6, 0.5, 0.3))


def add_ball():
    look = surface("BsdfPrincipled", {"Metallic": 1, "Roughness": 0.25})
    colour = look.node_tree.nodes["Principled BSDF"].inputs["Base Color"]
    over_the_shot(colour, "default_value", (0.9, 0.2, 0.1, 1), (0.1, 0.4, 0.9, 1))
    over_the_shot(ball(look, scale=(0.35,) * 3), "location", (-1.5, -1.5, 0.4), (1.8, -1, 0.4))


def add_hair(count):
    hair = tuft(surface("BsdfHairPrincipled"), (0.2, -0.4, 0), count)
    radii = np.tile([0.3, 0.25, 0.2, 0.05], count) / count**0.5
    hair.data.attributes["radius"].data.foreach_set("value", radii)
    return hair


def add_cut(scene):
    second = aim(link(bpy.data.cameras.new("Second"), location=(-2, -5.5, 1.8)))
    over_the_shot(second, "location", (-2.3, -5.5, 1.8), (-1.7, -5.5, 1.8))
    for frame, camera in ((1, scene.camera), (CUT_FRAME, second)):
        scene.timeline_markers.new(camera.name, frame=frame).camera = camera


def add_layers(scene, hair):
    """The hair has a layer of its own, which the compositor lays over the other."""
    front = bpy.data.collections.new("Front")
    scene.collection.children.link(front)
    scene.collection.objects.unlink(hair)
    front.objects.link(hair)
    rest = bpy.data.collections.new("Rest")
    scene.collection.children.link(rest)
    for obj in [obj for obj in scene.collection.objects if obj.type not in ("LIGHT", "CAMERA")]:
        scene.collection.objects.unlink(obj)
        rest.objects.link(obj)
    layers = assign(scene.view_layers[0], name="Set"), scene.view_layers.new("Hair")
    layers[0].layer_collection.children["Front"].indirect_only = True
    layers[1].layer_collection.children["Rest"].holdout = True
    for layer in layers:
        assign(layer, **{f"use_pass_{name}": True for name in PASSES})
        assign(layer.cycles, use_pass_volume_direct=True, use_pass_volume_indirect=True)
        layer.cycles.denoising_store_passes = True
        scene.world.lightgroup = layer.lightgroups.add(name="sky").name
    scene.render.compositor_device = "CPU"  # Without EGL, as on many nodes, the GPU's aborts.
    tree = scene.compositing_node_group = bpy.data.node_groups.new("Tree", "CompositorNodeTree")
    tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    over = tree.nodes.new("CompositorNodeAlphaOver")
    for layer, socket in zip(layers, ("Background", "Foreground"), strict=True):
        source = assign(tree.nodes.new("CompositorNodeRLayers"), layer=layer.name)
        tree.links.new(source.outputs["Image"], over.inputs[socket])
    tree.links.new(over.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])


def main():
    order = json.loads(sys.argv[-1])
    folder, size = Path(order["folder"]), order["size"]
    texture_side = 2 << size.bit_length()
    write_library(folder, texture_side)
    scene = assign(reset(), frame_end=FRAMES)
    studio(scene)
    add_linked_head(folder)
    add_pebbles(size * size // 36)
    add_screen(folder)
    add_smoke(folder, max(size // 15, 16))
    add_ball()
    add_cut(scene)
    add_layers(scene, add_hair(size * size // 100))
    assign(scene.render, resolution_x=size, resolution_y=size * 9 // 16, film_transparent=True)
    assign(scene.render, use_motion_blur=True, use_persistent_data=True)
    assign(scene.cycles, samples=order["samples"], use_denoising=True, use_animated_seed=True)
    output = assign(scene.render.image_settings, media_type="MULTI_LAYER_IMAGE")
    assign(output, color_depth="32", exr_codec="ZIP")
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))


main()
