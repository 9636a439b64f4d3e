"""Times the add-on's handling of one edit in a large scene, and its first export.

    python-with-bpy addon_edits.py -- ZIP
    blender -b --factory-startup -P addon_edits.py -- ZIP

An edit's CPU time runs from Blender's list of updates to the viewport's restart. Blender's own
evaluation comes before it, and the worker's upload after.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import bpy

TESTS = Path(__file__).resolve().parents[1]
sys.dont_write_bytecode = True
sys.path[:0] = [str(TESTS / "blender"), str(TESTS.parent / "build_files")]

import inside  # noqa: E402
from live import LiveSync  # noqa: E402

import render_picture  # noqa: E402
from props import geometry_nodes  # noqa: E402

REPEATS = 9


def crowd(first, mesh_of):
    """Joins the scene only when full: Blender does work for each object linked into a scene."""
    collection = bpy.data.collections.new("Crowd")
    for i in range(1, 10_000):
        obj = bpy.data.objects.new(f"Tile {i:05}", mesh_of(i))
        obj.location = (i % 100 * 3, i // 100 * 3, 0)
        collection.objects.link(obj)
    bpy.context.scene.collection.children.link(collection)
    return first, None


def objects_scene():
    """A mesh for each object, and a material for each hundred."""
    looks = [inside.glow((i / 100, 0.5, 0.5)) for i in range(100)]

    def own_mesh(i):
        mesh = bpy.data.meshes.new(f"Tile {i:05}")
        mesh.from_pydata([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [], [(0, 1, 2)])
        mesh.materials.append(looks[i % 100])
        return mesh

    return crowd(inside.tile(looks[0]), own_mesh)


def one_material_scene():
    """The worst case for a slider: Blender lists all 10,000 users with it."""
    first = inside.tile(inside.RED)
    return crowd(first, lambda _: first.data)


def instances_scene():
    instancer = inside.tile(inside.RED)
    tree, geometry, end = geometry_nodes(instancer)
    grid, scatter = (tree.nodes.new(f"GeometryNode{k}") for k in ("MeshGrid", "InstanceOnPoints"))
    for name, value in {
        "Size X": 1200,
        "Size Y": 750,
        "Vertices X": 400,
        "Vertices Y": 250,
    }.items():
        grid.inputs[name].default_value = value
    tree.links.new(grid.outputs[0], scatter.inputs["Points"])
    tree.links.new(geometry, scatter.inputs["Instance"])
    tree.links.new(scatter.outputs[0], end)
    return inside.tile(instancer.active_material), instancer


def measure(title, build):
    inside.start_scene()
    obj, instancer = build()
    bpy.context.view_layer.update()
    start = time.thread_time()
    live = LiveSync()
    print(f"{title}\n  {'first export':24}{(time.thread_time() - start) * 1000:8.1f} ms")
    strength = obj.active_material.node_tree.nodes["Emission"].inputs["Strength"]
    edits = {
        "move one object": lambda i: setattr(obj.location, "z", i + 1),
        "drag a slider": lambda i: setattr(strength, "default_value", i + 2),
        "select": lambda i: obj.select_set(i % 2 == 0),
        "hide or show": lambda i: obj.hide_set(i % 2 == 0),
    }
    if instancer:
        edits["move the instancer"] = lambda i: setattr(instancer.location, "z", i + 1)
    with inside.addon("binding").Viewport(live.sync.scene.library, "cpu") as viewport:
        viewport.pause()  # Rendering would compete for the processor.
        for name, edit in edits.items():
            seconds = []
            for i in range(REPEATS):
                edit(i)
                calls = live.flush()
                assert bool(calls) == (name != "select"), (name, calls)
                start = time.thread_time()
                if calls:
                    viewport.restart(live.sync.scene)
                seconds.append(live.seconds + time.thread_time() - start)
            print(f"  {name:24}{statistics.median(seconds) * 1000:8.1f} ms", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        render_picture.enable_extension(Path(sys.argv[-1]), folder)
        inside.ADDON = f"bl_ext.{render_picture.REPOSITORY}.kiln"
        print(f"Blender {bpy.app.version_string}, median of {REPEATS}")
        measure("10,000 objects, 100 materials", objects_scene)
        measure("10,000 objects, one material", one_material_scene)
        measure("100,000 instances", instances_scene)


main()
