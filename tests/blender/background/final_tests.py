"""F12: what reaches Blender's result, and what happens when it fails."""

import functools
import os
import time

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
    folder,
    glow,
    load_pixels,
    raises,
    render,
    render_result,
    replaced,
    tile,
)
from processes import freeze, kill, workers

from stage import assign, ball, matte, sky, studio

kiln, outcome = addon("binding"), addon("render.outcome")


def lit_ball(scene):
    studio(scene)
    return ball(matte(0.8, 0.3, 0.2))


def test_border_and_tiles_are_parts_of_the_frame(scene):
    lit_ball(scene)
    whole = render()
    assign(
        scene.render, use_border=True, use_crop_to_border=True, border_min_x=0.1, border_max_x=0.83
    )
    assign(scene.render, border_min_y=0.27, border_max_y=0.9)
    scene.cycles.tile_size = 8
    np.testing.assert_allclose(render(), whole[8:28, 3:26], atol=1e-4)


def render_passes():
    passes = {}

    def read(result, *_):
        for each in result.layers[0].passes:
            passes[each.name] = np.array(each.rect)

    with replaced(addon("render.final"), "stamp_samples", read):
        bpy.ops.render.render()
    return passes


def test_strips_of_any_height_give_the_same_passes(scene):
    lit_ball(scene)
    assign(scene.render, use_border=True, use_crop_to_border=True, border_min_x=0.1)
    assign(scene.render, border_min_y=0.27)
    scene.cycles.tile_size = 16
    assign(scene.view_layers[0], use_pass_z=True, use_pass_normal=True, use_pass_vector=True)
    whole = render_passes()
    assert whole.keys() == {"Combined", "Depth", "Normal", "Vector"}
    assert whole["Normal"].any()
    row_bytes = 16 * 4 * sum(pixels.shape[1] for pixels in whole.values())
    for rows in (0, 5):
        with replaced(addon("render.result_writer"), "STRIP_BYTES", rows * row_bytes):
            in_strips = render_passes()
        for name, pixels in whole.items():
            np.testing.assert_allclose(in_strips[name], pixels, atol=1e-4, err_msg=name)


def test_sample_subsets_add_up(scene):
    lit_ball(scene)
    scene.cycles.samples = 4
    whole, halves = render(), []
    for offset in (0, 2):
        if hasattr(scene.cycles, "use_sample_subset"):
            assign(
                scene.cycles, use_sample_subset=True, sample_subset_length=2, sample_offset=offset
            )
        else:
            assign(scene.cycles, samples=2, sample_offset=offset)
        halves.append(render())
    assert not np.allclose(*halves, atol=1e-3)
    np.testing.assert_allclose(np.mean(halves, axis=0), whole, atol=1e-4)


def test_animated_seed_follows_the_frame(scene):
    lit_ball(scene)
    first = render()
    scene.frame_set(2)
    np.testing.assert_allclose(render(), first, atol=1e-5)
    scene.cycles.use_animated_seed = True
    second = render()
    scene.frame_set(3)
    assert not np.allclose(render(), second, atol=1e-3)


def test_view_layers_have_their_own_overrides(scene):
    tile(RED)
    sky(scene, (*BLUE, 1))
    other = scene.view_layers.new("Other")
    assign(other, material_override=glow(GREEN), world_override=scene.world)
    sky(scene, (*RED, 1))
    for first_is_used, surface, world in ((True, RED, RED), (False, GREEN, BLUE)):
        scene.view_layers[0].use = first_is_used
        pixels = render()
        assert_colour(pixels, surface)
        assert_colour(pixels, world, 3, 3)


def test_each_eye_has_its_own_view(scene):
    tile(RED)
    assign(scene.camera.data, type="PERSP", lens=45)
    assign(
        scene.camera.data.stereo,
        convergence_mode="PARALLEL",
        pivot="CENTER",
        interocular_distance=4,
    )
    target = folder()
    assign(scene.render, use_multiview=True, filepath=str(target / "eye"))
    bpy.ops.render.render(write_still=True)
    for eye, x in (("L", 2), ("R", -2)):
        pixels = load_pixels(target / f"eye_{eye}.png")
        assert_colour(pixels, RED, x)
        assert_colour(pixels, BLACK, -x)


def test_denoising_follows_the_scene(scene):
    lit_ball(scene)
    sky(scene, (1, 1, 1, 1))
    assign(scene.render, resolution_x=64, resolution_y=64)
    noisy = render()
    scene.cycles.use_denoising = True
    denoised = render()
    if outcome.latest.warnings:
        assert len(outcome.latest.warnings) == 1
        assert "Denoise" in outcome.latest.warnings[0]
        np.testing.assert_allclose(denoised, noisy, atol=1e-4)
        if not (other := os.environ.get("KILN_TEST_DENOISER")):
            raise Skip(outcome.latest.warnings[0])
        with replaced(addon("sync.denoising"), "_blender_libraries", lambda: other):
            denoised = render()
    scene.view_layers[0].cycles.use_denoising = False
    np.testing.assert_allclose(render(), noisy, atol=1e-4)
    scene.cycles.samples = 128
    truth = render()
    assert np.abs(denoised - truth).mean() < 0.6 * np.abs(noisy - truth).mean()


def test_export_renders_as_f12_does_and_changes_nothing(scene):
    assign(lit_ball(scene).modifiers.new("Array", "ARRAY"), show_viewport=False)
    expected, path = render(), folder() / "scène.kiln"
    scene.render.engine = "CYCLES"
    assert bpy.ops.kiln.export(filepath=str(path)) == {"FINISHED"}
    assert (scene.render.engine, len(bpy.data.scenes)) == ("CYCLES", 1)
    np.testing.assert_array_equal(render_result(), expected)
    library = addon("package").library()
    with kiln.Session(library) as session:
        np.testing.assert_allclose(
            session.render_picture(kiln.Scene(library, path)), expected, atol=1e-4
        )


def test_export_names_a_folder_that_is_missing(scene):
    with raises("nowhere"):
        bpy.ops.kiln.export(filepath=str(folder() / "nowhere/scene.kiln"))
    assert len(bpy.data.scenes) == 1


def test_one_worker_serves_every_render(scene):
    red = tile(RED)
    assert_colour(render(), RED)
    before = workers()
    bpy.data.objects.remove(red)
    assert_colour(render(), BLACK)
    assert workers() == before
    assert len(before) == 1


def assert_ends(worker):
    for _ in range(600):
        if worker in workers():
            time.sleep(0.1)
    assert worker > 0
    assert worker not in workers()


def test_idle_worker_ends_unless_it_keeps_a_scene(scene):
    tile(RED)
    with replaced(addon("runtime"), "IDLE_SECONDS", 0.01):
        scene.render.use_persistent_data = True
        render()
        time.sleep(0.5)
        kept = addon("runtime").renderer._session.worker_id
        scene.render.use_persistent_data = False
        render()
        assert_ends(kept)
    assert_colour(render(), RED)


def test_idle_worker_ends_though_its_time_runs_out_while_it_is_held(scene):
    renderer = addon("runtime").renderer
    render()
    worker = renderer._session.worker_id
    with replaced(addon("runtime"), "IDLE_SECONDS", 0.01):
        with renderer._lock:
            renderer._idle.restart()
            time.sleep(0.3)
        assert_ends(worker)


def test_cpu_stands_in_with_a_reason(scene):
    reason = addon("package").library().devices().why_no_gpu
    with replaced(os, "environ", {}):
        render()
        assert reason in outcome.latest.notice
        assert bool(outcome.latest.notice) == bool(reason)
        bpy.ops.kiln.choose_device(device="cpu")
        render()
        assert not outcome.latest.notice
        bpy.ops.kiln.choose_device(device="auto")


def survives(scene, harm):
    tile(RED)
    render()
    (worker,) = workers()
    assign(scene.render, filepath=str(folder() / "frame.png"))
    scene.cycles.samples = 1 << 24

    def strike(stats):
        if "| Sample " in stats:  # A worker that dies while idle is replaced unnoticed.
            harm(worker)

    bpy.app.handlers.render_stats.append(strike)
    with raises("last-crash.kiln"):
        bpy.ops.render.render(write_still=True)
    bpy.app.handlers.render_stats.remove(strike)
    assert "worker" in outcome.latest.error
    assert not os.path.exists(scene.render.filepath)
    assert (
        kiln.Scene(addon("package").library(), outcome.latest.crash_file).settings().samples
        == 1 << 24
    )
    scene.cycles.samples = 1
    assert_colour(render(), RED)
    assert worker not in workers()
    assert not outcome.latest.error


def test_killed_worker_is_reported_and_replaced(scene):
    survives(scene, kill)


def test_stuck_worker_is_reported_and_replaced(scene):
    impatient = functools.partial(kiln.Session, stall_seconds=3)
    with replaced(kiln, "Session", impatient):
        addon().unregister()  # Ends the patient worker.
        addon().register()
        survives(scene, freeze)


def test_missing_cycles_is_named(scene):
    bpy.ops.preferences.addon_disable(module="cycles")
    try:
        with raises("enable the Cycles add-on"):
            bpy.ops.render.render()
    finally:
        bpy.ops.preferences.addon_enable(module="cycles")
    assert_colour(render(), BLACK)
