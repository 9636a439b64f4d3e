"""Kiln's panels draw in a real window. An exception in one is printed, which fails the test."""

import bpy
import numpy as np
from inside import ADDON, BLUE, GREEN, RED, addon, glow_from, is_shown, replaced, tile
from processes import workers
from screen import View, f12_under_way, screenshot, start_window, until, window

from stage import blank, lamp, link, matte, node, sky

assert start_window  # Each test begins with it.


def tab_of(panel):
    parent = getattr(bpy.types, getattr(panel, "bl_parent_id", ""), None)
    return tab_of(parent) if parent else panel.bl_context.upper()


def test_every_panel_draws(scene):
    sky(scene, (1, 1, 1, 1))
    objects = [tile(RED), lamp("SPOT", 10), scene.camera, link(bpy.data.volumes.new("Smoke"))]
    scene.view_layers[0].use_pass_mist = True
    if hasattr(scene.cycles, "feature_set"):
        scene.cycles.feature_set = "EXPERIMENTAL"
    blank(objects[1].data)
    objects[1].scale.z = 0  # A difference to list.
    with View().context():
        bpy.ops.kiln.check_scene()
    drawn = set()
    panels = [*addon("ui.panels").clones, bpy.types.KILN_PT_differences]
    wanted = {panel for panel in panels if panel.bl_space_type == "PROPERTIES"}

    class Gallery(bpy.types.Panel):
        """Draws the closed and the scrolled-away panels too."""

        bl_idname, bl_label = "TEST_PT_gallery", ""
        bl_space_type, bl_region_type, bl_order, bl_options = (
            "PROPERTIES",
            "WINDOW",
            0,
            {"HIDE_HEADER"},
        )

        def draw(self, context):
            for panel in wanted:
                if tab_of(panel) == context.space_data.context and is_shown(panel, context):
                    panel.draw(self, context)
                    drawn.add(panel)
            tabs.append(context.space_data.context)

    tabs = []
    bpy.utils.register_class(Gallery)
    area = View().area
    area.type = "PROPERTIES"
    visits = [(0, tab) for tab in ("RENDER", "OUTPUT", "VIEW_LAYER", "WORLD", "OBJECT", "MATERIAL")]
    for index, tab in (*visits, (1, "DATA"), (2, "DATA"), (3, "DATA")):
        bpy.context.view_layer.objects.active = objects[index]
        for choice in ("RENDER", tab):  # A tab is offered once the editor has seen the object.
            tabs.clear()
            area.tag_redraw()
            yield from until(lambda: tabs, "a redraw")
            area.spaces.active.context = choice
        yield from until(lambda tab=tab: tab in tabs, tab)
    bpy.utils.unregister_class(Gallery)
    assert drawn == wanted, wanted - drawn
    yield from until(lambda: not bpy.app.is_job_running("RENDER_PREVIEW"), "the previews")
    assert not addon("render.outcome").latest.error


def test_check_again_comes_back_after_a_render(scene):
    tile(RED)
    scene.cycles.samples, enabled = 1 << 20, []

    class Probe(bpy.types.Panel):
        bl_idname, bl_label, bl_options = "TEST_PT_probe", "", {"HIDE_HEADER"}
        bl_space_type, bl_region_type = "PROPERTIES", "WINDOW"

        def draw(self, context):
            bpy.types.KILN_PT_differences.draw(self, context)
            enabled.append(bpy.ops.kiln.check_scene.poll())

    bpy.utils.register_class(Probe)
    area = View().area
    area.type = "PROPERTIES"
    yield from f12_under_way()
    area.tag_redraw()
    yield from until(lambda: enabled[-1:] == [False], "the grey button")
    with replaced(addon("render.final").FinalRender, "_is_stopped", lambda _: True):
        yield from until(lambda: enabled[-1], "the button to come back")
    bpy.utils.unregister_class(Probe)


def test_report_leads_to_a_node_inside_a_group(scene):
    tree = bpy.data.node_groups.new("Ink", "ShaderNodeTree")
    tree.interface.new_socket("Out", in_out="OUTPUT", socket_type="NodeSocketColor")
    script = node(tree, "Script").outputs.new("NodeSocketColor", "Ink")
    tree.links.new(script, tree.nodes.new("NodeGroupOutput").inputs[0])
    inked = tile(glow_from("Group", node_tree=tree))
    bpy.context.view_layer.objects.active = tile(RED)
    view = View()
    view.area.ui_type = "ShaderNodeTree"
    with bpy.context.temp_override(window=window()):
        bpy.ops.kiln.check_scene()
        assert bpy.ops.kiln.select_difference(index=0) == {"FINISHED"}
    yield from until(lambda: view.area.spaces.active.edit_tree == tree, "the group to open")
    assert bpy.context.view_layer.objects.active == inked
    assert tree.nodes.active == script.node


def test_previews_of_a_material_a_world_and_a_light(scene):
    sky(scene, (*GREEN, 1))
    owners = [matte(*RED), scene.world, lamp("POINT", 100, color=BLUE).data]
    view, shown = View(), []

    class Preview(bpy.types.Panel):
        bl_idname, bl_label, bl_options = "TEST_PT_preview", "", {"HIDE_HEADER"}
        bl_space_type, bl_region_type = "PROPERTIES", "WINDOW"

        def draw(self, context):
            if context.area == view.area and shown:  # An area has one preview job.
                self.layout.template_preview(shown[-1], preview_id=shown[-1].name)

    def tinted_pixels(channel):
        pixels = screenshot()[view.area.y :, : view.area.width]
        others = np.delete(pixels, channel, axis=-1).max(axis=-1)
        return (pixels[..., channel] > 3 * others + 0.1).sum()

    bpy.utils.register_class(Preview)
    view.area.type = "PROPERTIES"
    with replaced(addon("sync.settings"), "PREVIEW_SAMPLES", 1):
        for channel, owner in enumerate(owners):
            assert tinted_pixels(channel) < 1000
            shown.append(owner)
            view.area.tag_redraw()
            yield from until(lambda channel=channel: tinted_pixels(channel) > 3000, owner.name)
            yield from until(lambda: not bpy.app.is_job_running("RENDER_PREVIEW"), "its end")
    assert workers()  # It was Kiln that rendered them.
    bpy.utils.unregister_class(Preview)


def test_preferences_list_devices_and_run_the_doctor(scene):
    preferences, area = addon("preferences"), View().area
    area.type = "PREFERENCES"
    with bpy.context.temp_override(window=window(), area=area):
        bpy.ops.preferences.addon_show(module=ADDON)
    yield from until(lambda: preferences.devices.answer, "the preferences to ask for devices")
    assert preferences.devices.answer.devices[-1].id == "cpu"
    bpy.ops.kiln.doctor()
    yield from until(lambda: not preferences.doctor.is_open, "the doctor")
    assert "driver" in preferences.doctor.answer.lower()
    for _ in range(30):
        yield
