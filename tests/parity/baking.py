"""Runs inside Blender: gives objects something to bake to, bakes, and reads the result."""

import bpy
import numpy as np

from stage import assign, material, node

SIZE = 48


def select(*objects):
    """The last becomes the active one."""
    layer = bpy.context.view_layer
    layer.update()
    for obj in layer.objects:
        obj.select_set(obj in objects)
    layer.objects.active = objects[-1]


def unwrap(obj):
    select(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.uv.smart_project(island_margin=0.02)
    bpy.ops.object.mode_set(mode="OBJECT")
    return obj


def blank_image(size=SIZE, **options):
    return bpy.data.images.new("Baked", size, size, alpha=True, float_buffer=True, **options)


def aim_at(obj, image=None):
    """Makes an image the target of all the object's materials."""
    image = image or blank_image()
    if not obj.data.materials:
        obj.data.materials.append(material())
    for look in obj.data.materials:
        look.node_tree.nodes.active = assign(node(look, "TexImage", image=image), select=True)
    return image


def pixels_of(image):
    pixels = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(pixels)
    return pixels.reshape(image.size[1], image.size[0], 4)


def baked(engine, kind, read, **options):
    """What `read` gives after a bake with each of two seeds."""
    scene, results = bpy.context.scene, []
    scene.render.engine = engine
    for scene.cycles.seed in (1, 2) if engine == "CYCLES" else (3, 4):
        assert bpy.ops.object.bake(type=kind, **options) == {"FINISHED"}
        results.append(read())
    return np.stack(results)
