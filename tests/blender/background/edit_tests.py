"""Each edit sends the least that it can, and leaves the scene as a fresh export would make it."""

import functools

import bmesh
import bpy
import numpy as np
from inside import (
    BLUE,
    GREEN,
    RED,
    Skip,
    addon,
    fill,
    filled,
    glow,
    glow_from,
    require_image_module,
    sequence,
    tile,
)
from live import LiveSync

from displacement import subdivide
from props import geometry_nodes
from stage import assign, blank, lamp, link, matte, node, sky
from strands import tuft

kiln = addon("binding")
session = functools.cache(lambda: kiln.Session(addon("package").library()))


def picture(sync):
    above = (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 10)
    camera = kiln.Camera(
        projection=kiln.Projection.ORTHOGRAPHIC, to_world=above, left=-4, right=4, bottom=-4, top=4
    )
    sync.set_view(camera, kiln.Settings(width=24, height=24, samples=2), None)
    return session().render_picture(sync.scene)


class Checked(LiveSync):
    def __init__(self):
        super().__init__()
        self.last = picture(self.sync)
        self.flush()

    def expect(self, *calls, visible=True):
        """With `...` any calls will do: for some edits each Blender flags other data."""
        found = self.flush()
        assert calls == (...,) or set(found) == set(calls), found
        now = picture(self.sync)
        assert np.allclose(now, self.last, atol=1e-3) != (visible and bool(calls))
        np.testing.assert_allclose(now, picture(self.fresh()), atol=1e-3)
        assert not self.flush()
        self.last = now
        return found


def colour_of(look):
    return look.node_tree.nodes["Emission"].inputs["Color"]


def scatter(look):
    obj = tile(look, name="Scatter")
    tree, points, end = geometry_nodes(obj)
    instances = tree.nodes.new("GeometryNodeInstanceOnPoints")
    instances.inputs["Scale"].default_value = (0.4,) * 3
    for name in ("Points", "Instance"):
        tree.links.new(points, instances.inputs[name])
    tree.links.new(instances.outputs[0], end)
    return obj, instances


def test_objects(scene):
    first, second = tile(glow_from("ObjectInfo", "Color"), -2), tile(GREEN, 2)
    live = Checked()
    first.location.y = 2
    live.expect("set_object")
    first.color = (*BLUE, 1)
    live.expect("set_object")
    second.visible_camera = False
    live.expect("set_object")
    twin = link(first.data, location=(0, -2, 0))
    live.expect(...)
    bpy.data.objects.remove(twin)
    live.expect(...)
    first.data.materials[0] = glow(RED)
    live.expect(...)
    bpy.data.objects.remove(first)
    live.expect("remove_object", "remove_mesh", "remove_material")


def test_edits_that_change_nothing(scene):
    obj = tile(RED)
    look = obj.active_material
    live = Checked()
    obj.select_set(True)
    live.expect()
    look.node_tree.nodes["Emission"].location.x += 100
    look.update_tag()
    live.expect()
    node(look, "TexNoise")
    live.expect()
    scene.view_settings.exposure = 1
    live.expect()
    scene.frame_set(5)
    live.expect()


def test_hiding(scene):
    obj, other = tile(RED), tile(GREEN, 2)
    live = Checked()
    for hide in (obj.hide_set, functools.partial(setattr, obj, "hide_viewport")):
        hide(True)
        live.expect("remove_object", "remove_mesh", "remove_material")
        hide(False)
        live.expect("set_object", "set_mesh", "set_material")
    for hidden in (True, False):  # The second time, as many objects show as before.
        obj.hide_set(hidden)
        other.hide_set(not hidden)
        live.expect(...)
    scene.view_layers[0].material_override = glow(BLUE)
    live.expect(...)


def test_hiding_reads_no_other_object(scene):
    first = tile(RED, -2)
    second = link(first.data, location=(2, 0, 0))
    live, walks = Checked(), []
    export = live.sync.export
    live.sync.export = lambda *arguments: (walks.append(1), export(*arguments))
    second.hide_set(True)
    live.expect("remove_object")
    second.hide_set(False)
    live.expect("set_object")
    assert not walks


def test_showing_an_object_that_is_also_instanced(scene):
    asset, part = bpy.data.collections.new("Asset"), tile(RED, -2)
    asset.objects.link(part)
    link(None, instance_type="COLLECTION", instance_collection=asset, location=(4, 0, 0))
    part.hide_viewport = True
    live = Checked()
    for part.hide_viewport in (False, True, False):
        live.expect(...)


def test_instancers_that_share_their_placements(scene):
    asset, part = bpy.data.collections.new("Asset"), tile(glow_from("ObjectInfo", "Color"))
    asset.objects.link(part)
    scene.collection.objects.unlink(part)
    first, second, third = (
        link(None, instance_type="COLLECTION", instance_collection=asset, location=(x, 0, 0))
        for x in (-3, 0, 3)
    )
    live = Checked()
    second.location.y = 2
    assert live.expect(...) == ["set_object"]
    first.location.y = third.location.y = -2
    assert live.expect(...) == ["set_object"]
    second.color = (*BLUE, 1)
    live.expect(...)
    first.hide_set(True)
    live.expect(...)
    part.data.vertices[0].co.y = -2
    part.data.update()
    live.expect(...)


def test_materials_lights_and_world(scene):
    obj, _ = tile(RED, -2), tile(matte(1, 1, 1), 2)
    light = lamp("POINT", 100, (2, 0, 2))
    sky(scene, (*BLUE, 1))
    live, look = Checked(), obj.active_material
    colour_of(look).default_value = (*GREEN, 1)
    live.expect("set_material")
    light.data.energy = 300
    live.expect("set_light")
    scene.world.node_tree.nodes["Background"].inputs["Strength"].default_value = 0.2
    live.expect("set_material")
    look.node_tree.links.new(node(look, "TexCoord").outputs["UV"], colour_of(look))
    live.expect("set_material", "set_mesh")
    scene.world = None
    live.expect("set_world", "remove_material")


def test_light_nodes(scene):
    tile(matte(1, 1, 1))
    light = blank(lamp("POINT", 100, (0, 0, 2)).data)
    node(light, "OutputLight", {"Surface": node(light, "Emission", {"Color": (*RED, 1)})})
    live = Checked()
    colour_of(light).default_value = (*GREEN, 1)
    live.expect("set_material")
    if bpy.app.version < (5, 1):
        light.use_nodes = False
        live.expect(...)


def test_image_settings(scene):
    image = filled((0.5, 0.5, 0.5))
    image.pack()
    tile(glow_from("TexImage", image=image))
    live = Checked()
    image.colorspace_settings.name = "Non-Color"
    live.expect("set_image")


def test_material_follows_its_group_and_its_object(scene):
    empty = link(None)
    tile(glow_from("TexCoord", "Object", object=empty), 2, 2)
    group = bpy.data.node_groups.new("Colour", "ShaderNodeTree")
    group.interface.new_socket("Colour", in_out="OUTPUT", socket_type="NodeSocketColor")
    output = group.nodes.new("NodeGroupOutput")
    tile(glow_from("Group", node_tree=group), -2)
    live = Checked()
    empty.location.x = 1
    live.expect("set_material")
    output.inputs[0].default_value = (*RED, 1)
    live.expect("set_material")


def test_slider_with_many_users_puts_off_their_check(scene):
    first = tile(RED)
    others = [link(first.data, location=(10 + 3 * i, 0, 0)) for i in range(50)]
    live = Checked()
    colour_of(first.active_material).default_value = (*GREEN, 1)
    others[0].color = (*BLUE, 1)
    assert live.flush() == ["set_material"]
    assert live.sync.unchecked
    live.sync.update(bpy.context.evaluated_depsgraph_get(), live.space, recheck=True)
    assert not live.sync.unchecked
    assert live.flush() == ["set_object"]


def test_meshes(scene):
    first = tile(RED, -2)
    second = link(first.data, location=(2, 0, 0))
    live = Checked()
    first.data.vertices[0].co.y = -3
    first.data.update()
    assert live.expect(...).count("set_mesh") == 1
    assign(second.modifiers.new("Array", "ARRAY"), relative_offset_displace=(0, 0.5, 0))
    live.expect(...)
    second.modifiers.clear()
    live.expect(...)
    bpy.context.view_layer.objects.active = first
    bpy.ops.object.mode_set(mode="EDIT")
    live.expect(..., visible=False)
    for vertex in bmesh.from_edit_mesh(first.data).verts:
        vertex.co.y += 1
    bmesh.update_edit_mesh(first.data)
    live.expect(...)
    bpy.ops.object.mode_set(mode="OBJECT")
    live.expect(..., visible=False)


def test_instances(scene):
    obj, instances = scatter(RED)
    source, collection = tile(GREEN), bpy.data.collections.new("Props")
    scene.collection.objects.unlink(source)
    collection.objects.link(source)
    holder = link(
        None, instance_type="COLLECTION", instance_collection=collection, location=(3, 3, 0)
    )
    text = link(assign(bpy.data.curves.new("Text", "FONT"), body="K", size=3), location=(-4, -4, 0))
    text.data.materials.append(glow(BLUE))
    live = Checked()
    assign(obj, location=(-1, 0.5, 0), rotation_euler=(0, 0, 0.4), scale=(1, 1.5, 1))
    live.expect("set_object")
    instances.inputs["Scale"].default_value = (0.2,) * 3
    live.expect(...)
    holder.location.y = -3
    live.expect("set_object")
    live.space.show_object_viewport_empty = False
    scene.update_tag()
    live.expect()
    for hidden in (True, False):
        holder.hide_set(hidden)
        live.expect(...)
    source.location.y = 1
    live.expect("set_object")
    colour_of(text.active_material).default_value = (*RED, 1)
    live.expect("set_material")
    text.data.body = "I"
    live.expect(...)
    obj.scale = (0, 0, 0)
    live.expect("set_object")
    obj.scale = (1, 1, 1)
    live.expect("set_object")


def test_image_sequence(scene):
    require_image_module()
    tile(sequence(RED, GREEN))
    live = Checked()
    scene.frame_set(2)
    live.expect("set_material", "set_image", "remove_image")


def test_frames_and_painting(scene):
    image = filled(RED)
    obj = tile(glow_from("TexImage", image=image))
    for frame, x in ((1, -2), (2, 2)):
        obj.location.x = x
        obj.keyframe_insert("location", frame=frame)
    scene.frame_set(1)
    live = Checked()
    scene.frame_set(2)
    live.expect("set_object")
    fill(image, BLUE).update_tag()
    live.expect("set_image")


def test_hair(scene):
    hair = assign(tuft(glow(RED), (-2, 0, 0)), scale=(4, 4, 4))
    furry = tile(GREEN, 2)
    settings = furry.modifiers.new("Fur", "PARTICLE_SYSTEM").particle_system.settings
    assign(settings, type="HAIR", count=20, radius_scale=0.5, object_align_factor=(0, 0.5, 0))
    live = Checked()
    hair.location.y = 1
    live.expect("set_object")
    furry.location.y = -2
    live.expect(...)
    scene.cycles_curves.shape = "THICK"
    scene.update_tag()
    assert live.flush() == ["set_mesh"] * 2
    settings.radius_scale = 1
    live.expect(...)
    scene.view_layers[0].use_strand = False
    live.expect(...)


def test_properties_that_shaders_read(scene):
    own = tile(glow_from("Attribute", attribute_type="OBJECT", attribute_name="tint"), -2)
    tile(glow_from("Attribute", attribute_type="VIEW_LAYER", attribute_name="tint"), 2)
    live = Checked()
    own["tint"] = (1.0, 0.5, 0.0)
    own.update_tag()
    assert "set_object" in live.expect(...)
    scene["tint"] = 0.5
    scene.update_tag()
    live.expect("set_world")


def test_displacement(scene):
    look = assign(glow(RED), displacement_method="DISPLACEMENT")
    shift = node(look, "VectorDisplacement", {"Vector": (1, 0, 0, 1), "Scale": 0}, space="OBJECT")
    look.node_tree.links.new(shift.outputs[0], look.node_tree.nodes["Material Output"].inputs[2])
    subdivide(tile(look), "CATMULL_CLARK")
    live = Checked()
    shift.inputs["Scale"].default_value = 2
    live.expect(...)
    assert live.last[12, 18, 0] == 1
    assert live.last[12, 12, 0] == 0
    scene.cycles.preview_dicing_rate = 2
    scene.update_tag()
    assert live.flush() == ["set_mesh"]


def test_cage(scene):
    scene.cycles.preview_dicing_rate = 0.2
    obj = assign(tile(RED), scale=(3, 3, 3))
    subdivide(obj, "CATMULL_CLARK")
    modifier, live = obj.modifiers[0], Checked()
    modifier.boundary_smooth = "PRESERVE_CORNERS"
    live.expect(...)
    modifier.boundary_smooth = "ALL"
    live.expect(...)
    obj.data.attributes.new("crease_vert", "FLOAT", "POINT").data[0].value = 1
    obj.data.update()
    live.expect(...)
    if bpy.app.version < (4, 5):  # There the modifier's result is the cage.
        return
    modifier.levels = 0
    live.expect(..., visible=False)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")
    live.expect(..., visible=False)
    for modifier.levels, modifier.show_in_editmode in ((2, True), (2, False), (1, True)):
        live.expect(..., visible=False)
    for vertex in bmesh.from_edit_mesh(obj.data).verts:
        vertex.co.y += 0.2
    bmesh.update_edit_mesh(obj.data)
    live.expect(...)


def test_tree_that_blender_flattens(scene):
    if bpy.app.version < (5, 0):
        raise Skip("zones came with Blender 5")
    look = glow(RED)
    tree = look.node_tree
    first, last = (tree.nodes.new(f"GeometryNodeRepeat{end}") for end in ("Input", "Output"))
    first.pair_with_output(last)
    last.repeat_items.new("RGBA", "Tint")
    tree.links.new(first.outputs["Tint"], last.inputs["Tint"])
    tree.links.new(last.outputs["Tint"], colour_of(look))
    output = assign(tree.nodes["Material Output"], target="CYCLES")
    tile(look)
    live = Checked()
    first.inputs["Tint"].default_value = (*GREEN, 1)
    live.expect("set_material")
    assert output.target == "CYCLES"
