"""Blender's data that the parity cases leave out: images from every source, and attributes."""

import os

import bpy
import numpy as np
from inside import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    Skip,
    addon,
    assert_colour,
    both_ways,
    fill,
    filled,
    folder,
    glow_from,
    render,
    replaced,
    require_image_module,
    sequence,
    tile,
    write_png,
)

from stage import assign, finish, link, material, node

runtime, outcome = addon("runtime"), addon("render.outcome")


def assert_as_cycles(scene):
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 64
    theirs = render()
    scene.render.engine, scene.cycles.samples = "KILN", 64
    ours = render()
    assert theirs[..., :3].std() > 0.01
    assert np.abs(ours - theirs).max() < 0.05, np.abs(ours - theirs).max()


def test_images_from_every_source(scene):
    place = folder()
    bpy.ops.wm.save_as_mainfile(filepath=str(place / "scene.blend"))
    write_png(place / "grün 1.png", GREEN)
    packed = bpy.data.images.load(write_png(place / "packed.png", BLUE))
    packed.pack()
    os.remove(place / "packed.png")
    images = {
        (-3, GREEN): bpy.data.images.load("//grün 1.png"),
        (-1, BLUE): packed,
        (1, RED): fill(bpy.data.images.load(write_png(place / "painted.png", BLUE)), RED),
        (3, (0.5, 2, 0)): filled((0.5, 2, 0), float_buffer=True),
    }
    for (x, _), image in images.items():
        tile(glow_from("TexImage", image=image), x)
    for _ in both_ways():
        pixels = render()
        for x, colour in images:
            assert_colour(pixels, colour, x)


def test_changed_images_are_read_again(scene):
    path = folder() / "picture.png"
    painted, stored = filled(RED), bpy.data.images.load(write_png(path, RED))
    tile(glow_from("TexImage", image=painted), -2)
    tile(glow_from("TexImage", image=stored), 2)
    for _ in both_ways():
        for colour in (GREEN, BLUE):
            fill(painted, colour)
            write_png(path, colour)
            render()
            stored.reload()
            pixels = render()
            assert_colour(pixels, colour, -2)
            assert_colour(pixels, colour, 2)


def test_unchanged_images_are_not_handed_over_again(scene):
    image = filled(RED)
    image.pack()
    tile(glow_from("TexImage", image=image))
    render()
    with replaced(addon("binding").Scene, "set_image", None):
        assert_colour(render(), RED)


def test_sequence_follows_the_frame(scene):
    require_image_module()
    tile(sequence(RED, GREEN))
    for frame, colour in ((2, GREEN), (1, RED)):
        scene.frame_set(frame)
        assert_colour(render(), colour)


def test_missing_image_is_magenta_and_named(scene):
    image = assign(bpy.data.images.new("Gone", 4, 4), source="FILE", filepath="/no/such.png")
    tile(glow_from("TexImage", image=image))
    for _ in both_ways():
        assert_colour(render(), (1, 0, 1))
        (warning,) = outcome.latest.warnings
        assert "Gone" in warning
        assert "/no/such.png" in warning


def test_attributes_of_every_type_and_domain(scene):
    kinds = [
        ("FLOAT", "value", "EDGE", [0.1, 0.9, 0.5, 0.3]),
        ("INT", "value", "POINT", [0, 1, 0, 1]),
        ("BOOLEAN", "value", "FACE", [True]),
        ("FLOAT2", "vector", "CORNER", np.linspace(0, 1, 8)),
        ("FLOAT_VECTOR", "vector", "POINT", np.linspace(1, 0, 12)),
        ("BYTE_COLOR", "color", "CORNER", np.linspace(0, 1, 16)),
        ("FLOAT_COLOR", "color", "FACE", [0.2, 0.4, 0.6, 1]),
    ]
    look = glow_from("Attribute", attribute_name="it")
    for i, (kind, field, domain, values) in enumerate(kinds):
        mesh = tile(look, i % 4 * 2 - 3, i // 4 * 2 - 1).data
        mesh.attributes.new("it", kind, domain).data.foreach_set(field, list(values))
    tile(look, 3, 1)
    assert_as_cycles(scene)


def test_vertex_group_is_an_attribute(scene):
    obj = tile(glow_from("Attribute", attribute_name="Weight"))
    obj.vertex_groups.new(name="Other").add([0, 1], 1, "REPLACE")
    obj.vertex_groups.new(name="Weight").add([0, 1, 2, 3], 0.5, "REPLACE")
    assert_colour(render(), (0.5,) * 3)


def test_defaults_are_those_marked_for_rendering(scene):
    mesh = tile(glow_from("TexCoord", "UV"), -1).data
    second = assign(mesh.uv_layers.new(), active_render=True)
    second.uv.foreach_set("vector", [0.25, 0.75] * 4)
    mesh = tile(glow_from("VertexColor"), 1).data
    for name, colour in (("A", RED), ("B", GREEN)):
        mesh.color_attributes.new(name, "FLOAT_COLOR", "POINT").data.foreach_set(
            "color", [*colour, 1] * 4
        )
    assign(mesh.color_attributes, render_color_index=1, active_color_index=0)
    assert_as_cycles(scene)


def test_generated_coordinates_stick_to_a_deformed_mesh(scene):
    obj = tile(glow_from("TexCoord", "Generated"))
    obj.shape_key_add()
    key = assign(obj.shape_key_add(), value=1)
    for point in key.data:
        point.co = (point.co.x * 2 + 1, point.co.y * 3, 0)
    assert_as_cycles(scene)


def test_instances_take_their_instancers_colour(scene):
    source, collection = tile(glow_from("ObjectInfo", "Color")), bpy.data.collections.new("Props")
    collection.objects.link(assign(source, color=(*RED, 1)))
    for x, colour in ((-3, GREEN), (3, BLUE)):
        link(
            None,
            instance_type="COLLECTION",
            instance_collection=collection,
            location=(x, 0, 0),
            color=(*colour, 1),
        )
    assert_as_cycles(scene)


def test_ramps_curves_and_texture_mapping(scene):
    for x, kind in ((-3, "ValToRGB"), (-1, "RGBCurve"), (1, "FloatCurve"), (3, "VectorCurve")):
        look = material()
        gradient = node(look, "TexGradient")
        assign(gradient.texture_mapping, rotation=(0, 0, 0.5), translation=(0.2, 0, 0))
        tested = node(look, kind, {int(kind != "ValToRGB"): gradient})
        if kind == "ValToRGB":
            tested.color_ramp.elements.new(0.4).color = (*RED, 1)
        else:
            for i, curve in enumerate(tested.mapping.curves):
                curve.points.new(0.3 + i / 10, 0.7)
            tested.mapping.update()
        tile(finish(look, "Emission", {"Color": tested}), x)
    assert_as_cycles(scene)


def test_repeat_zone_is_flattened(scene):
    if bpy.app.version < (5, 0):
        raise Skip("shader trees have zones from Blender 5.0 on")
    look = material()
    nodes, links = look.node_tree.nodes, look.node_tree.links
    start, end = nodes.new("GeometryNodeRepeatInput"), nodes.new("GeometryNodeRepeatOutput")
    start.pair_with_output(end)
    end.repeat_items.clear()
    end.repeat_items.new("FLOAT", "Sum")
    start.inputs["Iterations"].default_value = 3
    links.new(node(look, "Math", {0: start.outputs["Sum"], 1: 0.25}).outputs[0], end.inputs["Sum"])
    tile(finish(look, "Emission", {"Color": end.outputs["Sum"]}))
    assert_colour(render(), (0.75,) * 3)


def test_infinite_value_renders(scene):
    look = material()
    clamped = node(look, "Math", {0: float("inf"), 1: 0.5}, operation="MINIMUM")
    tile(finish(look, "Emission", {"Color": clamped}))
    assert_colour(render(), (0.5,) * 3)


def test_edit_mode_and_indirect_only(scene):
    bpy.context.view_layer.objects.active = tile(RED, -2)
    collection = bpy.data.collections.new("Indirect")
    scene.collection.children.link(collection)
    hidden = tile(GREEN, 2)
    scene.collection.objects.unlink(hidden)
    collection.objects.link(hidden)
    bpy.context.view_layer.layer_collection.children[0].indirect_only = True
    bpy.ops.object.mode_set(mode="EDIT")
    pixels = render()
    assert_colour(pixels, RED, -2)
    assert_colour(pixels, BLACK, 2)
