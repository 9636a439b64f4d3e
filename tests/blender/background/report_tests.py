"""The compatibility report: its entries, its buttons, its command and its page of the manual."""

import json
import os
import re
from unittest.mock import Mock

import bpy
from inside import HERE, RED, addon, folder, glow_from, render, replaced, tile

from stage import assign, finish, link, material, node

outcome, command = addon("render.outcome"), addon("ui.command")
unsupported = addon("sync.unsupported")


def report(**options):
    path = folder() / "report.json"
    assert bpy.ops.kiln.check_scene(filepath=str(path), **options) == {"FINISHED"}
    return json.loads(path.read_text())["differences"]


def scripted():
    """A material with an OSL script inside a group."""
    tree = bpy.data.node_groups.new("Ink", "ShaderNodeTree")
    tree.interface.new_socket("Out", in_out="OUTPUT", socket_type="NodeSocketColor")
    script = node(tree, "Script", name="Hatch/ing").outputs.new("NodeSocketColor", "Ink")
    tree.links.new(script, tree.nodes.new("NodeGroupOutput").inputs[0])
    look = assign(material(), name='Tusche "é"')
    return finish(look, "Emission", {"Color": node(look, "Group", node_tree=tree, name="Pen")})


def test_entry_names_and_selects_its_objects_and_node(scene):
    look = scripted()
    users, other = {tile(look, name="A"), tile(look, name="B")}, tile(RED)
    other.select_set(True)
    (entry,) = report()
    assert (entry["feature"], entry["objects"]) == ("node", ["A", "B"])
    assert (entry["material"], entry["node"]) == (look.name, "Pen/Hatch/ing")
    render()  # The report's buttons outlive it.
    assert bpy.ops.kiln.select_difference(index=0) == {"FINISHED"}
    assert {obj for obj in scene.objects if obj.select_get()} == users
    assert bpy.data.node_groups["Ink"].nodes.active.name == "Hatch/ing"
    bpy.data.batch_remove([*users, look])
    assert bpy.ops.kiln.select_difference(index=0) == {"CANCELLED"}


def test_missing_image_is_listed_at_its_node(scene):
    image = assign(bpy.data.images.new("Gone", 4, 4), source="FILE", filepath="/no/such.png")
    tile(glow_from("TexImage", image=image, name="Wood"))
    (entry,) = report()
    assert (entry["feature"], entry["image"], entry["node"]) == ("image", "Gone", "Wood")
    assert entry["objects"] == ["Tile"]
    assert "/no/such.png" in entry["message"]


def test_every_view_layer_and_frame_is_checked(scene):
    late = tile(scripted())
    for frame, late.hide_render in ((1, True), (3, False)):
        late.keyframe_insert("hide_render", frame=frame)
    scene.frame_end = 3
    scene.frame_set(1)
    assert report() == []
    (entry,) = report(animation=True)
    assert (entry["objects"], scene.frame_current) == (["Tile"], 1)
    tile(RED)
    scene.view_layers.new("Clay").material_override = late.active_material
    (entry,) = report()
    assert entry["view_layers"] == ["Clay"]


def test_render_that_would_fail_is_an_entry(scene):
    bpy.data.objects.remove(scene.camera)
    (entry,) = report()
    assert entry["feature"] == "error"
    assert "no camera" in entry["message"]


def test_node_from_a_future_blender(scene):
    class ShaderNodeFuture(bpy.types.ShaderNode):
        bl_idname, bl_label = "ShaderNodeFuture", "Future"

    bpy.utils.register_class(ShaderNodeFuture)
    look = material()
    future = node(look, "Future", name="Tomorrow")
    future.inputs.new("NodeSocketString", "Spell").default_value = "abc"
    finish(look, "Emission", {"Color": future.outputs.new("NodeSocketColor", "Colour")})
    # Blender 4.2 would keep a copy of the node for the viewport, and crash once its class is gone.
    tile(look).hide_viewport = True
    assert [entry["node"] for entry in report()] == ["Tomorrow"]
    bpy.utils.unregister_class(ShaderNodeFuture)  # As when an older Blender opens the file.
    assert [entry["node"] for entry in report()] == ["Tomorrow"]
    render()
    assert "Tomorrow" in outcome.latest.warnings[0]


def test_newer_blender_is_an_entry(scene):
    with replaced(addon("behaviours"), "NEWEST_BLENDER", (4, 1)):
        assert [entry["feature"] for entry in report()] == ["newer_blender"]


def test_command(scene):
    place = folder()
    scene.render.engine = "CYCLES"
    tile(RED)
    assert command.run([]) == command.FAILED
    bpy.ops.wm.save_as_mainfile(filepath=str(place / "same.blend"))
    tile(scripted(), name="Inked")
    link(bpy.data.cameras.new("Unused"))
    bpy.ops.wm.save_as_mainfile(filepath=str(place / "différent 1.blend"))
    saved = place / "report.json"
    assert command.run([str(place / "same.blend")]) == command.SAME
    assert command.run([str(place / "différent 1.blend"), f"--json={saved}"]) == command.DIFFERENT
    found = json.loads(saved.read_text())
    assert (found["version"], found["differences"][0]["objects"]) == (1, ["Inked"])
    assert command.run([str(place / "none.blend")]) == command.FAILED
    assert command.run([str(place / "same.blend"), "--scene", "None"]) == command.FAILED


def test_support_page_has_the_table(scene):
    path = HERE.parents[1] / "docs/support.md"
    rows = "".join(f"| `{it.key}` | {it.what} | {it.instead} |\n" for it in unsupported.ALL)
    page = path.read_text()
    current, count = re.subn(r"(\| Feature \|.*\n.*\n)(\|.*\n)*", lambda it: it[1] + rows, page)
    if os.environ.get("KILN_UPDATE_DOCS"):
        path.write_text(page := current)
    assert (page, count) == (current, 1), "Run this test with KILN_UPDATE_DOCS=1."


def other_scene():
    """One with something to report."""
    other, inked = bpy.data.scenes.new("Other"), tile(scripted(), name="Inked")
    other.render.engine, other.camera = "CYCLES", bpy.context.scene.camera
    other.cycles.use_denoising = False
    bpy.context.scene.collection.objects.unlink(inked)
    other.collection.objects.link(inked)
    return other


def test_scenes_of_the_compositor_are_checked(scene):
    other = other_scene()
    if bpy.app.version >= (5, 0):
        tree = scene.compositing_node_group = bpy.data.node_groups.new("Tree", "CompositorNodeTree")
    else:
        scene.use_nodes = True
        tree = scene.node_tree
    assert report() == []
    tree.nodes.new("CompositorNodeRLayers").scene = other
    assert [(entry["scene"], entry["objects"]) for entry in report()] == [("Other", ["Inked"])]
    scene.render.use_compositing = False
    assert report() == []


def test_scenes_of_the_sequencer_are_checked(scene):
    other, editor = other_scene(), scene.sequence_editor_create()
    strips = editor.strips if hasattr(editor, "strips") else editor.sequences
    strip = strips.new_scene("Shot", other, 1, 100)
    strip.scene_camera, scene.camera, other.camera = scene.camera, None, None
    assert [(entry["scene"], entry["objects"]) for entry in report()] == [("Other", ["Inked"])]
    other.render.engine = "BLENDER_WORKBENCH"
    assert report() == []


def test_none_found_needs_a_check(scene):
    def labels():
        drawn, layout = [], Mock()
        layout.label = lambda text, **_: drawn.append(text)
        addon("ui.report").KILN_PT_differences.draw(Mock(layout=layout), bpy.context)
        return drawn

    tile(RED)
    render()
    assert labels() == []
    assert report() == []
    assert labels() == ["None found"]
