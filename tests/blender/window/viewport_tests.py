"""The rendered viewport, judged by what is on the screen."""

import contextlib
import os
from unittest import mock

import bmesh
import bpy
import numpy as np
from inside import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    Skip,
    addon,
    filled,
    folder,
    glow,
    glow_from,
    render_result,
    replaced,
    tile,
)
from mathutils import Euler
from processes import kill, resident_megabytes, workers
from screen import View, f12, f12_under_way, send, start_window, until, viewports, window

from stage import aim, assign, ball, lamp, link, matte, node, sky, studio

assert start_window  # Each test begins with it.
WHITE = (1, 1, 1)


def assert_aligned(view, label):
    corners = np.array([view.project(x, y) for x in (-1, 1) for y in (-1, 1)])
    expected = np.concatenate([corners.min(axis=0), corners.max(axis=0)])
    found = view.bounds_of(RED)
    assert np.abs(found - expected).max() <= 1.5, f"{label}: {found} instead of {expected}"


def test_first_picture_orbit_and_leaving(scene):
    tile(RED)
    view = View().start()
    yield from view.shows(RED)
    scene.camera.data.shift_x = 0.3  # It must not reach a free view.
    for projection in ("PERSP", "ORTHO"):
        for angles in ((0, 0, 0), (0.9, 0, 0.3)):
            assign(
                view.view, view_perspective=projection, view_rotation=Euler(angles).to_quaternion()
            )
            view.view.view_location = (angles[0], 0, 0)
            yield from view.settled()
            assert_aligned(view, (projection, angles))
    worker = viewports()[0].state.worker_id
    view.space.shading.type = "SOLID"
    yield from until(lambda: not viewports() and worker not in workers(), "the worker to end")
    yield from until(lambda: np.ptp(view.colour_at(0, 0)) < 0.1, "solid shading")


def test_pass_menu(scene):
    tile(matte(*GREEN))
    view = View().start()
    yield from view.shows(BLACK)
    for name, colour in (("DIFFUSE_COLOR", GREEN), ("NORMAL", BLUE), ("COMBINED", BLACK)):
        view.space.shading.cycles.render_pass = name
        view.area.tag_redraw()
        yield from view.shows(colour)


def test_camera_view_lines_up(scene):
    tile(RED)
    view = View().start()
    view.view.view_perspective = "CAMERA"
    for kind, fit, size, zoom, offset in (
        ("PERSP", "AUTO", (64, 36), 0, (0, 0)),
        ("PERSP", "AUTO", (36, 64), 12, (0.05, -0.04)),
        ("PERSP", "VERTICAL", (64, 36), -8, (-0.1, 0)),
        ("PERSP", "HORIZONTAL", (36, 64), 5, (0, 0.05)),
        ("ORTHO", "VERTICAL", (36, 64), 10, (0.04, 0.03)),
    ):
        assign(scene.camera.data, type=kind, sensor_fit=fit, shift_x=0.08, shift_y=-0.05)
        assign(scene.render, resolution_x=size[0], resolution_y=size[1], use_border=False)
        assign(view.view, view_camera_zoom=zoom, view_camera_offset=offset)
        yield from view.settled()
        assert_aligned(view, (kind, fit, size))


def test_render_regions(scene):
    sky(scene, (*BLUE, 1))
    view = View().start()
    assign(view.space, use_render_border=True, render_border_min_x=0.25, render_border_max_x=0.5)
    assign(view.space, render_border_min_y=0.1, render_border_max_y=0.8)
    yield from view.settled()
    size = np.tile([view.region.width, view.region.height], 2)
    np.testing.assert_allclose(view.bounds_of(BLUE), size * (0.25, 0.1, 0.5, 0.8), atol=1.5)
    view.view.view_perspective = "CAMERA"
    scene.camera.data.shift_x = 0.125
    assign(
        scene.render,
        use_border=True,
        border_min_x=0.25,
        border_max_x=0.5,
        border_min_y=0.5,
        border_max_y=1,
    )
    yield from view.settled()
    np.testing.assert_allclose(
        view.bounds_of(BLUE), [*view.project(-1, 0), *view.project(1, 4)], atol=1.5
    )


def test_edits_show(scene):
    obj, other = tile(RED, -2), tile(GREEN, 2)
    bpy.context.view_layer.objects.active = obj
    view = View().start()
    yield from view.shows(RED, -2)
    obj.location.y = 2
    yield from view.shows(RED, -2, 2)
    yield from view.shows(BLACK, -2, 0)
    obj.active_material.node_tree.nodes["Emission"].inputs[0].default_value = (*BLUE, 1)
    yield from view.shows(BLUE, -2, 2)
    with view.context():
        bpy.ops.object.mode_set(mode="EDIT")
    for vertex in bmesh.from_edit_mesh(obj.data).verts:
        vertex.co.y -= 4
    bmesh.update_edit_mesh(obj.data)
    yield from view.shows(BLUE, -2, -2)
    with view.context():
        bpy.ops.object.mode_set(mode="OBJECT")
    for hidden, colour in ((True, BLACK), (False, GREEN)):
        other.hide_set(hidden)
        yield from view.shows(colour, 2)
    for shown, colour in ((False, BLACK), (True, GREEN)):
        view.space.show_object_viewport_mesh = shown
        yield from view.shows(colour, 2)
    obj.select_set(True)
    for colour in (BLACK, GREEN):
        with view.context():
            bpy.ops.view3d.localview(frame_selected=False)
        yield from view.shows(colour, 2)
        yield from view.shows(BLUE, -2, -2)
    for frame, y in ((1, 0), (2, 3)):
        other.location.y = y
        other.keyframe_insert("location", frame=frame)
    for frame, y in ((1, 0), (2, 3)):
        scene.frame_set(frame)
        yield from view.shows(GREEN, 2, y)
        yield from view.shows(BLACK, 2, 3 - y)
    bpy.data.objects.remove(other)
    yield from view.shows(BLACK, 2, 3)


def test_selecting_and_dragging_a_node_restart_nothing(scene):
    obj = tile(RED)
    view = View().start()
    yield from view.settled()
    (viewport,) = viewports()
    restarts = viewport.restarts
    with view.context():
        bpy.ops.object.select_all(action="SELECT")
    obj.active_material.node_tree.nodes["Emission"].location.x += 50
    obj.active_material.update_tag()
    yield from view.settled()
    assert viewport.restarts == restarts
    scene.cycles.preview_samples = 3
    yield from view.settled()
    assert (viewport.restarts, viewport.state.picture.samples) == (restarts + 1, 3)


def test_edit_that_hides_behind_a_slider_shows(scene):
    first = tile(RED, -2)
    others = [link(first.data, location=(2 + 3 * i, 0, 0)) for i in range(50)]
    view = View().start()
    yield from view.shows(RED, 2)
    first.active_material.node_tree.nodes["Emission"].inputs[0].default_value = (*BLUE, 1)
    others[0].visible_camera = False
    yield from view.shows(BLUE, -2)
    yield from view.shows(BLACK, 2)


def test_texture_painting_shows(scene):
    image = filled(RED)
    bpy.context.view_layer.objects.active = tile(glow_from("TexImage", image=image))
    view = View().start()
    yield from view.shows(RED)
    with view.context():
        bpy.ops.object.mode_set(mode="TEXTURE_PAINT")
    brush = assign(bpy.data.brushes.new("Green"), color=GREEN, strength=1, curve_preset="CONSTANT")
    brush.asset_mark()

    def has_brush():  # Blender lists the file's assets in the background.
        with view.context(), contextlib.suppress(RuntimeError):
            bpy.ops.brush.asset_activate(
                asset_library_type="LOCAL", relative_asset_identifier="Brush/Green"
            )
        return scene.tool_settings.image_paint.brush == brush

    yield from until(has_brush, "the brush")
    assign(scene.tool_settings.unified_paint_settings, color=GREEN, size=200)
    with view.context():
        bpy.ops.ed.undo_push()
    yield from view.settled()
    yield from view.point_at(0.1, 0)
    send("mousedown", 1)
    yield from view.point_at(0, 0)
    send("mouseup", 1)
    yield from view.shows(GREEN, 0.5, 0.5)
    with view.context():
        bpy.ops.ed.undo()
    yield from View().shows(RED, 0.5, 0.5)


def test_undo_past_the_start_and_redo(scene):
    view = View()

    def step(operator):
        with View().context():
            operator()

    tile(RED)
    step(bpy.ops.ed.undo_push)
    bpy.data.objects["Tile"].data.vertices.foreach_set("co", [2, -1, 0, 4, -1, 0, 4, 1, 0, 2, 1, 0])
    bpy.data.objects["Tile"].data.update()
    step(bpy.ops.ed.undo_push)
    yield from view.start().shows(RED, 3)
    bpy.data.objects["Tile"].active_material = glow(BLUE)
    tile(GREEN, -3, name="Later")
    step(bpy.ops.ed.undo_push)
    undo, redo = bpy.ops.ed.undo, bpy.ops.ed.redo
    for operator, colours in (
        (lambda: None, (GREEN, BLACK, BLUE)),
        (undo, (BLACK, BLACK, RED)),
        (undo, (BLACK, RED, BLACK)),
        (redo, (BLACK, BLACK, RED)),
        (redo, (GREEN, BLACK, BLUE)),
    ):
        step(operator)
        for x, colour in zip((-3, 0, 3), colours, strict=True):
            yield from View().shows(colour, x)


def test_loading_another_file(scene):
    obj, path = tile(GREEN), str(folder() / "other.blend")
    view = View().start()
    bpy.ops.wm.save_as_mainfile(filepath=path, copy=True)
    obj.active_material = glow(RED)
    yield from view.shows(RED)
    worker = viewports()[0].state.worker_id
    with view.context():
        bpy.ops.wm.open_mainfile(filepath=path)
    yield
    yield from View().start().shows(GREEN)
    assert len(viewports()) == 1
    assert worker not in workers()


def test_scene_lights_and_world_switches(scene):
    tile(matte(1, 1, 1))
    lamp("SUN", 10, (0, 0, 5), color=RED)
    sky(scene, (*BLACK, 1))
    scene.world.color = BLUE
    view = View().start()
    yield from view.shows(RED)
    view.space.shading.use_scene_lights_render = False
    yield from view.shows(BLACK)
    assign(view.space.shading, use_scene_world_render=False, studiolight_background_alpha=0)
    yield from view.shows(BLUE, 3, 3)
    yield from view.settled()
    x, y = map(int, view.project(0, 0))
    assert view.pixels()[y - 9 : y + 9, x - 9 : x + 9, :2].mean() > 0.3
    view.space.shading.studiolight_background_alpha = 1
    yield from view.settled()
    before = view.pixels()
    view.space.shading.studiolight_rotate_z = 2
    yield from view.settled()
    assert np.abs(view.pixels() - before).mean() > 0.01


def test_pause(scene):
    obj = tile(RED)
    view = View().start()
    yield from view.settled()
    with view.context():
        scene.cycles.preview_pause = True
    yield from view.redrawn()
    obj.location.x = 3
    for _ in range(5):
        yield from view.redrawn()
    yield from view.shows(RED)
    assert viewports()[0].status[0] == "Paused"
    with view.context():
        scene.cycles.preview_pause = False
    yield from view.shows(RED, 3)


def test_converged_viewport_equals_f12(scene):
    studio(scene)
    ball(matte(0.8, 0.3, 0.2))
    view = View().start()
    yield from view.redrawn()
    # A camera with the frame of a free view: twice the sensor of a 36 mm camera.
    assign(scene.camera.data, type="PERSP", lens=view.space.lens / 2)
    aim(assign(scene.camera, location=(1, -9, 4)), (0, 0, 0))
    assign(
        view.view,
        view_rotation=scene.camera.rotation_euler.to_quaternion(),
        view_distance=scene.camera.location.length,
    )
    assign(scene.render, resolution_x=view.region.width, resolution_y=view.region.height)
    yield from view.settled()
    f12()
    yield from until(lambda: not bpy.app.is_job_running("RENDER"), "F12")
    linear = render_result()[..., :3].clip(0, 1)
    expected = np.where(linear < 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
    assert expected.std() > 0.1
    assert np.abs(view.pixels() - expected)[8:-8, 8:-8].mean() < 0.004


def test_denoising(scene):
    tile(matte(0.5, 0.5, 0.5)).scale = (50,) * 3
    sky(scene, lambda world: node(world, "TexChecker"))
    scene.render.preview_pixel_size = "4"
    view = View().start()
    yield from view.settled()
    noisy = np.abs(np.diff(view.pixels(), axis=0)).mean()
    scene.cycles.use_preview_denoising = True
    yield from view.settled()
    if warnings := viewports()[0].state.warnings:  # This Blender ships no denoiser.
        assert len(warnings) == 1
        assert "Denoise" in warnings[0]
        if not (other := os.environ.get("KILN_TEST_DENOISER")):
            raise Skip(warnings[0])
        with replaced(addon("sync.denoising"), "_blender_libraries", lambda: other):
            view.space.shading.type = "SOLID"
            yield from until(lambda: not viewports(), "the viewport to close")
            yield from view.start().settled()
            denoised = view.pixels()
    else:
        denoised = view.pixels()
    assert np.abs(np.diff(denoised, axis=0)).mean() < noisy / 2


def test_two_viewports_previews_and_f12_together(scene):
    obj = tile(RED)
    first = View().start()
    timeline = next(area for area in window().screen.areas if area.type == "DOPESHEET_EDITOR")
    timeline.type = "VIEW_3D"
    yield
    second = View(timeline).start()
    second.view.view_distance = 100
    look = glow(GREEN)
    with first.context():
        look.asset_generate_preview()
    yield from second.shows(RED)

    def icon_centre():
        pixels = np.array(look.preview.image_pixels_float[:] if look.preview else ())
        side = int((len(pixels) // 4) ** 0.5)
        return pixels.reshape(side, side, 4)[side // 2, side // 2] if side else np.zeros(4)

    yield from until(lambda: icon_centre()[1] > icon_centre()[0] + 0.2, "the preview")
    yield from until(lambda: not bpy.app.is_job_running("RENDER_PREVIEW"), "the icon")
    scene.cycles.samples = 1 << 24
    yield from f12_under_way()
    obj.active_material = glow(BLUE)
    yield from first.shows(BLUE)
    yield from second.shows(BLUE)
    assert bpy.app.is_job_running("RENDER")
    yield from first.point_at(0, 0)
    send("key", "Escape")
    yield from until(lambda: not bpy.app.is_job_running("RENDER"), "Esc")
    assert np.allclose(render_result()[16, 16, :3], RED, atol=0.01)  # What it had refined so far.
    assert not addon("render.outcome").latest.error


def test_crashed_worker_is_reported_and_the_next_edit_works(scene):
    obj, outcome = tile(RED), addon("render.outcome")
    scene.cycles.preview_samples = 0
    view = View().start()
    yield from view.shows(RED)
    # The worker rests after its first picture, and one that dies while idle is replaced unnoticed.
    yield from view.refining()
    kill(viewports()[0].state.worker_id)
    yield from until(lambda: outcome.latest.crash_file, "the report")
    yield from until(lambda: "worker" in viewports()[0].status[0], "the status line")
    obj.location.x = 3
    yield from view.shows(RED, 3)
    yield from until(lambda: not outcome.latest.error, "the report to go")


def test_resizing_and_switching_leave_memory_level(scene):
    sky(scene, (*WHITE, 1))
    scene.cycles.preview_samples = 1
    view = View().start()
    bpy.context.preferences.system.use_region_overlap = False
    sizes = set()

    def resize(count):
        for i in range(count):
            with view.context():
                assign(view.space, show_region_toolbar=bool(i & 1), show_region_ui=bool(i & 2))
            yield from view.settled()
            sizes.add(viewports()[0].state.picture.rect)

    def switch(count):
        for _ in range(count):
            view.space.shading.type = "WIREFRAME"
            yield from until(lambda: not viewports(), "the viewport to close")
            view.space.shading.type = "RENDERED"
            yield from view.settled()

    for action, count in ((resize, 50), (switch, 20)):
        yield from action(6)
        before, files = resident_megabytes(), len(os.listdir("/proc/self/fd"))
        yield from action(count)
        # One leaked picture is 4 MB.
        assert resident_megabytes() - before < 40, (action.__name__, before, resident_megabytes())
        assert len(os.listdir("/proc/self/fd")) <= files + 2
    assert len(sizes) >= 3


def test_heavy_f12_beside_a_viewport_gives_its_memory_back_or_fails_alone(scene):
    obj, renderer, outcome = tile(RED), addon("runtime").renderer, addon("render.outcome")
    assign(obj.modifiers.new("Heavy", "SUBSURF"), levels=0, render_levels=10)
    view = View().start()
    yield from view.shows(RED)
    viewport_worker = viewports()[0].state.worker_id

    def f12_megabytes():
        return resident_megabytes(set(workers()) - {viewport_worker})

    scene.cycles.samples = 1 << 24
    yield from f12_under_way()
    busy = f12_megabytes()
    yield from view.point_at(0, 0)
    send("key", "Escape")
    yield from until(lambda: not bpy.app.is_job_running("RENDER"), "Esc")
    yield from until(lambda: f12_megabytes() < busy / 4, f"most of {busy:.0f} MB to come back")

    def f12_within(limit):
        with mock.patch.dict(os.environ, KILN_MEMORY_LIMIT=limit):
            renderer._close()  # A worker reads the limit as it starts.
            f12()
            yield from until(lambda: not bpy.app.is_job_running("RENDER"), "F12")
            renderer._close()

    scene.cycles.samples = 1
    yield from f12_within("64K")
    assert "memory" in outcome.latest.error, outcome.latest
    obj.active_material = glow(BLUE)
    yield from view.shows(BLUE)
    yield from f12_within("16M")  # The mesh stays in host memory.
    assert np.allclose(render_result()[16, 16, :3], BLUE, atol=0.01)
