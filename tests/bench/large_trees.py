"""Times the way of a 2,000-node tree from Blender to bytecode.

python-with-bpy large_trees.py -- ZIP
blender -b --factory-startup -P large_trees.py -- ZIP
"""

import random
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

import render_picture  # noqa: E402
from stage import finish, material, node  # noqa: E402

NODES, GROUP_NODES, REPEATS = 2000, 100, 5
# A kind of node, and the inputs that take links.
KINDS = [("Math", (0, 1))] * 8 + [("VectorMath", (0, 1)), ("MixRGB", (0, 1, 2))] * 3
KINDS += [("Mapping", (0,)), ("TexNoise", (0,)), ("TexVoronoi", (0,)), ("MapRange", (0,))]
KINDS += [("HueSaturation", (4,)), ("ValToRGB", (0,))]


def grow(owner, start, count):
    """Each node reads the one before it, and others shortly before that."""
    rng, outputs = random.Random(1), [start]
    for _ in range(count):
        kind, (first, *rest) = rng.choice(KINDS)
        inputs = {first: outputs[-1]} | {index: rng.choice(outputs[-12:]) for index in rest}
        outputs.append(node(owner, kind, inputs).outputs[0])
    return outputs[-1]


def grouped(look, start):
    """Blender would take minutes to link so many nodes in one tree."""
    tree = bpy.data.node_groups.new("Group", "ShaderNodeTree")
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket(way, in_out=way, socket_type="NodeSocketVector")
    end = grow(tree, tree.nodes.new("NodeGroupInput").outputs[0], GROUP_NODES)
    tree.links.new(end, tree.nodes.new("NodeGroupOutput").inputs[0])
    for _ in range(NODES // GROUP_NODES):
        start = node(look, "Group", {0: start}, node_tree=tree).outputs[0]
    return start


def timed(action):
    seconds = []
    for _ in range(REPEATS):
        start = time.thread_time()
        result = action()
        seconds.append(time.thread_time() - start)
    return result, statistics.median(seconds) * 1000


def measure(name, inline):
    scene, look = inside.start_scene(), material()
    finish(look, "BsdfDiffuse", {"Color": grouped(look, node(look, "TexCoord").outputs["Object"])})
    describe = inside.addon("sync.node_tree").describe_tree
    tree, reading = timed(lambda: describe(look, scene, lambda _node: {}, inline))
    item = inside.addon("binding").Material(name="Large", graph=tree.graph)
    library, version = (
        inside.addon("package").library(),
        inside.addon("behaviours").BLENDER_VERSION,
    )
    needs, compiling = timed(lambda: library.inspect(item, version))
    assert not needs.unsupported
    print(f"{name:10} read from Blender {reading:6.0f} ms, compiled {compiling:6.0f} ms")


def main():
    with tempfile.TemporaryDirectory() as folder:
        render_picture.enable_extension(Path(sys.argv[-1]), folder)
        inside.ADDON = f"bl_ext.{render_picture.REPOSITORY}.kiln"
        print(f"Blender {bpy.app.version_string}, {NODES} nodes, CPU time, median of {REPEATS}")
        measure("in groups", inline=False)
        if bpy.app.version >= (5, 0):
            measure("flat", inline=True)


main()
