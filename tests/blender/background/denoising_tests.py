"""Steering, temporal denoising and the choice of a denoiser."""

import os
import subprocess
from pathlib import Path

import bpy
import numpy as np
from inside import RED, Skip, addon, folder, load_pixels, raises, render, replaced, tile, variables

from props import animate
from stage import assign, ball, link, matte, shape, sky

outcome, denoising = addon("render.outcome"), addon("sync.denoising")
if library := os.environ.get("KILN_TEST_DENOISER"):  # Debian's Blender has none.
    denoising._blender_libraries = lambda: library


def noisy_shot(scene):
    """Returns a ball, which shades a floor from the sky."""
    tile(matte(0.8, 0.8, 0.8)).scale = (8,) * 3
    sky(scene, (1, 1, 1, 1))
    sphere = ball(matte(0.3, 0.1, 0.1), location=(0, 0, 1.5), scale=(1.5,) * 3)
    assign(scene.render, resolution_x=48, resolution_y=48)
    assign(scene.render.image_settings, file_format="OPEN_EXR", color_depth="32")
    assign(scene, frame_end=3)
    assign(scene.cycles, samples=8, use_denoising=True, use_animated_seed=True)
    assign(scene.cycles, denoising_prefilter="FAST", denoising_quality="BALANCED")
    render()
    if outcome.latest.warnings:
        raise Skip(outcome.latest.warnings[0])
    return sphere


def saved_frames(scene, is_temporal):
    scene.kiln.temporal_denoising = is_temporal
    scene.render.filepath = str((target := folder()) / "take2_")
    bpy.ops.render.render(animation=True)
    has_catcher = any(each.is_shadow_catcher and each.type == "MESH" for each in scene.objects)
    for warning in outcome.latest.warnings:
        assert has_catcher, warning
        assert "a shadow catcher's Denoising Albedo" in warning
    return sorted(target.iterdir())


def frames(scene, is_temporal):
    return np.array([load_pixels(path) for path in saved_frames(scene, is_temporal)])


def blended_frames(scene):
    """Which of them differ from frames that are denoised alone, and have the same noise."""
    scene.cycles.use_animated_seed = False
    scene.driver_add("cycles.seed").driver.expression = "frame"
    first, last, in_the_run = scene.frame_start, scene.frame_end, frames(scene, True)
    alone = [
        frames(assign(scene, frame_start=frame, frame_end=frame), True)[0]
        for frame in range(first, last + 1, scene.frame_step)
    ]
    assign(scene, frame_start=first, frame_end=last)
    return (np.abs(in_the_run - alone).max(axis=(1, 2, 3)) > 1e-3).tolist()


def test_both_are_off_by_default(scene):
    assert not scene.kiln.steer_by_denoiser
    assert not scene.kiln.temporal_denoising


def test_a_pan_flickers_half_as_much_with_and_without_blur(scene):
    noisy_shot(scene)
    scene.camera.driver_add("location", 0).driver.expression = "frame / 2 - 1"  # Three pixels.
    scene.render.motion_blur_shutter = 0.1
    for scene.render.use_motion_blur in (False, True):
        alone, steady = (
            np.median(np.abs(each[1:, 8:-8, 8:-11, :3] - each[:-1, 8:-8, 11:-8, :3]))
            for each in (frames(scene, False), frames(scene, True))
        )
        assert steady < 0.55 * alone, (steady, alone)


def test_steps_markers_and_new_renders_start_afresh(scene):
    noisy_shot(scene)
    assert blended_frames(scene) == [False, True, True]
    assign(scene, frame_start=4, frame_end=6, frame_step=2)
    assert blended_frames(scene) == [False, False]
    assign(scene, frame_start=1, frame_end=4, frame_step=1)
    scene.render.use_persistent_data = True
    for frame, camera in ((1, scene.camera), (3, link(scene.camera.data, location=(0, 0, 10)))):
        scene.timeline_markers.new("Cut", frame=frame).camera = camera
    assert blended_frames(scene) == [False, True, False, True]


def test_an_animated_seed_drifts_and_a_fixed_one_stays(scene):
    noisy_shot(scene)
    assign(scene.cycles, use_denoising=False)
    assign(scene, frame_start=7, frame_end=9)

    def changed(is_temporal):
        return (np.abs(np.diff(frames(scene, is_temporal), axis=0)).max(axis=-1) > 1e-5).mean()

    assert 0.06 < changed(True) / changed(False) < 0.2
    in_the_run = frames(scene, True)[1]
    scene.frame_set(8)
    np.testing.assert_allclose(render(), in_the_run, atol=1e-5)
    scene.cycles.use_animated_seed = False
    assert changed(True) == 0


def test_the_sampling_pattern_chooses_blue_noise(scene):
    for pattern, is_blue in (("AUTOMATIC", True), ("TABULATED_SOBOL", False)):
        scene.cycles.sampling_pattern = pattern
        scene.update_tag()
        depsgraph, whole = bpy.context.evaluated_depsgraph_get(), addon("binding").Rect()
        assert addon("sync.settings").final_settings(depsgraph, 8, 8, whole).blue_noise == is_blue


def test_either_setting_brings_the_denoised_colours_closer(scene):
    """Steering stops no pixel, a first frame has no history, and small tiles have few quarters."""
    noisy_shot(scene)
    assign(scene.cycles, use_auto_tile=True, tile_size=16)
    assign(scene.cycles, samples=256, use_adaptive_sampling=True, adaptive_min_samples=256)
    scene.frame_end, scene.cycles.use_animated_seed = 1, False
    plain, temporal = render(), frames(scene, True)[0]
    scene.kiln.temporal_denoising = scene.cycles.use_denoising = False
    noisy = render()
    scene.kiln.steer_by_denoiser = scene.cycles.use_denoising = True

    def error_of(pixels):
        return np.abs((pixels - noisy)[..., :3].reshape(4, 12, 4, 12, 3).mean(axis=(1, 3))).mean()

    shares = [error_of(each) / error_of(plain) for each in (render(), temporal)]
    assert max(shares) < 0.6, shares


def test_neither_setting_adds_error_to_a_frame_of_few_samples(scene):
    """Most quarters of a pixel then have no sample, or one."""
    noisy_shot(scene)
    assign(scene.render, resolution_x=96, resolution_y=96)
    assign(scene.cycles, samples=512, use_denoising=False, use_adaptive_sampling=False)
    truth, scene.frame_end = render(), 1
    assign(scene.cycles, use_denoising=True, use_animated_seed=False, seed=1)
    scene.cycles.denoising_prefilter = "ACCURATE"
    scene.cycles.use_adaptive_sampling = True
    for scene.cycles.samples in (1, 2, 4, 8):
        pictures = [frames(scene, is_temporal)[0] for is_temporal in (True, False)]
        scene.kiln.steer_by_denoiser = True
        pictures.append(render())
        scene.kiln.steer_by_denoiser = False
        temporal, plain, steered = (np.square(each - truth).mean() for each in pictures)
        assert max(temporal, steered) < 1.001 * plain, (scene.cycles.samples, temporal, steered)


def test_samples_that_no_pixel_takes_do_not_change_a_frame(scene):
    noisy_shot(scene)
    assign(scene.cycles, use_adaptive_sampling=True, adaptive_threshold=1, adaptive_min_samples=8)
    scene.frame_end, scene.cycles.denoising_prefilter = 1, "ACCURATE"
    few, many = (frames(scene, True) for scene.cycles.samples in (16, 4096))
    np.testing.assert_allclose(many, few, atol=1e-4)


def test_denoised_quarters_lower_the_error_and_show_no_seam(scene):
    """A first frame has no history. The grid's lines are finer than a pixel."""
    noisy_shot(scene)
    grid = shape("grid", matte(0.05, 0.05, 0.05), location=(0, 0, 0.5), scale=(4, 4, 4))
    grid.modifiers.new("Wires", "WIREFRAME").thickness = 0.03
    assign(scene.render, resolution_x=128, resolution_y=32)
    assign(scene.cycles, samples=512, use_denoising=False, use_adaptive_sampling=False)
    truth, scene.frame_end = render(), 1
    assign(scene.cycles, samples=16, use_denoising=True, use_animated_seed=False, seed=1)
    scene.cycles.denoising_prefilter = "ACCURATE"
    plain, whole = frames(scene, False)[0], frames(scene, True)[0]
    assert np.square(whole - truth).mean() < 0.9 * np.square(plain - truth).mean()
    assign(scene.cycles, use_auto_tile=True, tile_size=64)
    tiled = frames(scene, True)[0]
    np.testing.assert_allclose(tiled[:, 63:65], plain[:, 63:65], atol=2e-3)
    assert np.abs(tiled - whole)[:, :16].mean() < 0.3 * np.abs(plain - whole)[:, :16].mean()


def test_caught_shadows_are_denoised_in_the_alpha_and_on_the_world(scene):
    noisy_shot(scene).visible_camera = False
    next(each for each in scene.objects if each.scale.x == 8).is_shadow_catcher = True
    for scene.render.film_transparent, channel in ((True, 3), (False, 1)):
        assign(scene.cycles, samples=256, use_denoising=False)
        truth, scene.cycles.samples = render()[..., channel], 8
        noisy, scene.cycles.use_denoising = render()[..., channel], True
        denoised = render()[..., channel]
        assert np.abs(denoised - truth).mean() < 0.4 * np.abs(noisy - truth).mean()
        assert abs(denoised.mean() / truth.mean() - 1) < 0.02
        assign(scene.cycles, use_auto_tile=True, tile_size=32)
        np.testing.assert_allclose(render()[..., channel], denoised, atol=2e-3)
        scene.cycles.tile_size = 2048


def test_looking_back_hides_no_particle(scene):
    """Cycles' Vector pass hides those that are born or die."""
    emitter = tile(RED)
    settings = emitter.modifiers.new("Sparks", "PARTICLE_SYSTEM").particle_system.settings
    assign(settings, count=8, frame_start=1, frame_end=1, lifetime=1.5, normal_factor=1)
    assign(settings, render_type="OBJECT", instance_object=tile(RED, 50), particle_size=0.3)
    emitter.show_instancer_for_render = False
    scene.view_layers[0].cycles.denoising_store_passes = True
    for frame in (1, 2):
        scene.frame_set(frame)
    expected = render()
    assert expected[..., 0].max() > 0.9
    scene.kiln.temporal_denoising = True
    np.testing.assert_allclose(render(), expected, atol=1e-4)


def assert_the_command_denoises_as_the_render_does(scene, denoises_first=True):
    if not any(Path(addon().__file__).parent.rglob("*kiln_exr.*")):
        raise Skip("this build has no EXR module")
    if hasattr(bpy.utils, "expose_bundled_modules"):
        bpy.utils.expose_bundled_modules()
    try:
        import OpenImageIO
    except ImportError as error:
        raise Skip("this Blender's Python cannot read layers") from error

    def save_as(media_type, file_format):
        if hasattr(output := scene.render.image_settings, "media_type"):
            output.media_type = media_type
        assign(output, file_format=file_format, color_mode="RGBA", color_depth="32")

    scene.view_layers[0].cycles.denoising_store_passes = scene.cycles.use_denoising = True
    assign(scene.cycles, denoising_prefilter="ACCURATE", denoising_quality="HIGH")
    save_as("IMAGE", "OPEN_EXR")
    expected = frames(scene, True)
    save_as("MULTI_LAYER_IMAGE", "OPEN_EXR_MULTILAYER")
    scene.cycles.use_denoising = denoises_first
    program = next(Path(addon().__file__).parent.glob("bin/kiln*"))
    program.chmod(0o755)  # Python's zipfile drops the mode.
    noisy, target = saved_frames(scene, True), folder()
    options = ["-o", target, "--device", "cpu", "--library", denoising._blender_libraries()]
    subprocess.run([program, "denoise", *noisy, *options], check=True)

    for path, pixels in zip(noisy, expected, strict=True):
        found = OpenImageIO.ImageBuf(str(target / path.name))
        names = found.spec().channelnames
        rgba = [names.index(f"ViewLayer.Combined.{each}") for each in "RGBA"]
        np.testing.assert_allclose(found.get_pixels()[::-1, :, rgba], pixels, atol=1e-4)


def test_the_command_denoises_as_the_render_does(scene):
    animate(noisy_shot(scene), "location", (0, -1, 1.5), (0.5, 0, 1.5))
    scene.render.use_motion_blur = True
    assert_the_command_denoises_as_the_render_does(scene)


def test_the_command_denoises_caught_shadows_as_the_render_does(scene):
    noisy_shot(scene)
    floor = assign(next(o for o in scene.objects if o.scale.x == 8), is_shadow_catcher=True)
    for scene.render.film_transparent in (False, True):
        assert_the_command_denoises_as_the_render_does(scene)
    scene.cycles.samples = 4  # Too few for quarters, which a frame that is not denoised lacks.
    assert_the_command_denoises_as_the_render_does(scene, denoises_first=False)
    floor.hide_render = True
    assert_the_command_denoises_as_the_render_does(scene)


def test_steering_takes_fewer_samples_and_resumes(scene):
    noisy_shot(scene)
    counts, render_scene = [], addon("binding").Session.render

    def counted(*arguments, **options):
        counts.append((statistics := render_scene(*arguments, **options)).paths)
        return statistics

    assign(scene.cycles, samples=256, use_adaptive_sampling=True, adaptive_threshold=0.03)
    scene.cycles.adaptive_min_samples = 20
    with replaced(addon("binding").Session, "render", counted):
        plain = render()
        with variables(KILN_STEER_BY_DENOISER=" Yes"):
            steered = render()
        assign(scene.kiln, steer_by_denoiser=True, use_checkpoints=True)
        scene.kiln.checkpoint_folder, scene.cycles.samples = str(folder()), 50
        render()
        scene.cycles.samples = 256
        np.testing.assert_allclose(render(), steered, atol=2e-3)
    assert not outcome.latest.warnings
    assert counts[1] != counts[0]
    assert counts[3] < counts[1] < 48 * 48 * 128
    assert abs(steered[..., :3].mean() / plain[..., :3].mean() - 1) < 0.01


def test_a_variable_must_be_a_switch(scene):
    noisy_shot(scene)
    for name in ("KILN_STEER_BY_DENOISER", "KILN_TEMPORAL_DENOISING"):
        with variables(**{name: "maybe"}), raises(f'{name} is "maybe"'):
            render()


def test_optix_without_a_gpu_is_named(scene):
    noisy_shot(scene)
    cycles, expected = scene.cycles, render()
    stored = cycles.bl_system_properties_get(do_create=True) if bpy.app.version[0] > 4 else cycles
    stored["denoiser"] = 2
    with variables(KILN_DEVICE="cpu"):
        np.testing.assert_allclose(render(), expected, atol=2e-3)
        entries = addon("render.report").check([scene])
    assert ["in place of OptiX" in text for text in outcome.latest.warnings] == [True]
    assert ["in place of OptiX" in each.difference.message for each in entries] == [True]
    for scene.render.resolution_y, has_seams in ((4096, False), (4097, True)):
        entries = addon("render.report").check([scene])
        assert ("optix_seams" in {each.difference.feature for each in entries}) == has_seams
