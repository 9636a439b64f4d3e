"""Kiln's own settings of a scene: strict renders and checkpoints."""

import os

import bpy
import numpy as np
from inside import (
    RED,
    addon,
    assert_colour,
    folder,
    glow_from,
    raises,
    render,
    replaced,
    tile,
    variables,
)
from processes import workers

from props import geometry_nodes
from stage import assign, ball, link, matte, studio

kiln, outcome = addon("binding"), addon("render.outcome")


def missing_texture():
    image = assign(bpy.data.images.new("Gone", 1, 1), source="FILE", filepath="/no/such.png")
    return tile(glow_from("TexImage", image=image))


def paths_rendered():
    """Renders, and returns the picture and the number of new paths."""
    counts, render_scene = [], kiln.Session.render

    def counted(*arguments, **options):
        statistics = render_scene(*arguments, **options)
        counts.append(statistics.paths)
        return statistics

    with replaced(kiln.Session, "render", counted):
        return render(), sum(counts)


def test_strict_render_fails_on_a_warning_and_saves_nothing(scene):
    tile(RED, 2)
    scene.kiln.strict = True
    assert_colour(render(), RED, 2)
    missing_texture()
    scene.render.filepath = str(folder() / "frame.exr")
    with raises("such.png"):
        bpy.ops.render.render(write_still=True)
    assert not os.path.exists(scene.render.filepath)
    with variables(KILN_STRICT="0"):
        assert_colour(render(), RED, 2)
    scene.kiln.strict = False
    with variables(KILN_STRICT=" True"), raises("strict"):
        render()
    with variables(KILN_STRICT="maybe"), raises("must be 1 or 0"):
        render()


def test_settings_carry_their_version(scene):
    scene.kiln.strict = True
    path = str(folder() / "shot.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)
    settings = bpy.context.scene.kiln
    assert (settings.version, settings.strict) == (1, True)
    settings.version = 2
    with raises("newer Kiln"):
        render()


def test_checkpoints_take_more_samples_and_refuse_a_changed_scene(scene):
    studio(scene)
    sphere = ball(matte(0.8, 0.3, 0.2), name="Sphere")
    assign(scene.cycles, samples=6, use_adaptive_sampling=False)
    expected = render()
    scene.kiln.use_checkpoints = True
    with raises("not saved yet"):
        render()
    place = folder()
    scene.view_layers[0].name = "../$(layer)"
    bpy.ops.wm.save_as_mainfile(filepath=str(place / "shot.blend"))
    scene.cycles.samples = 4
    assert paths_rendered()[1] == 32 * 32 * 4
    scene.cycles.samples = 6
    pixels, paths = paths_rendered()
    assert paths == 32 * 32 * 2
    np.testing.assert_allclose(pixels, expected, atol=1e-4)

    sphere.location.x = 1
    with raises('the object "Sphere" has changed'):
        render()
    scene.frame_set(2)
    render()
    (place / "checkpoints/shot.2.0001.0123456789ab.checkpoint").touch()  # Of shot.2.blend.
    assert len(list((place / "checkpoints").iterdir())) == 3
    bpy.ops.kiln.delete_checkpoints()
    assert len(list((place / "checkpoints").iterdir())) == 1


def test_checkpoints_do_not_depend_on_earlier_frames(scene):
    """Persistent Data keeps a shared mesh, whose first user then vanishes."""
    first = tile(glow_from("TexCoord", "UV"), -2, name="First")
    second = link(first.data, name="Second")
    assign(second.material_slots[0], link="OBJECT", material=matte(*RED))
    for frame, first.hide_render in ((1, False), (2, True)):
        first.keyframe_insert("hide_render", frame=frame)
    assign(scene, frame_start=1, frame_end=2)
    assign(scene.render, use_persistent_data=True, filepath=str(folder() / "#"))
    with variables(KILN_CHECKPOINTS=str(folder())):
        bpy.ops.render.render(animation=True)
        scene.render.use_persistent_data = False
        scene.frame_set(2)
        assert paths_rendered()[1] == 0


def test_shots_of_one_name_share_a_folder_of_checkpoints(scene):
    place, square = folder(), tile(RED)
    with variables(KILN_CHECKPOINTS=str(place / "checkpoints")):
        # The last is a farm's copy of the first.
        for shot, square.location.x, paths in (("sh010", 0, 2), ("sh020", 1, 2), ("copy", 0, 0)):
            (place / shot).mkdir()
            bpy.ops.wm.save_as_mainfile(filepath=str(place / shot / "lighting.blend"))
            assert [paths_rendered()[1] for _ in range(2)] == [32 * 32 * paths, 0]
        bpy.ops.wm.save_as_mainfile(filepath=str(place / "sh020/lighting.blend"))
        bpy.ops.kiln.delete_checkpoints()
        assert paths_rendered()[1] == 0
        assert len(list((place / "checkpoints").iterdir())) == 1


def test_checkpoints_know_generated_voxels_again(scene):
    tree, _, end = geometry_nodes(tile(RED))
    cube = tree.nodes.new("GeometryNodeVolumeCube")
    for axis in "XYZ":
        cube.inputs[f"Resolution {axis}"].default_value = 4
    tree.links.new(cube.outputs[0], end)
    with variables(KILN_CHECKPOINTS=str(folder())):
        assert [paths_rendered()[1] for _ in range(2)] == [32 * 32 * 2, 0]
        cube.inputs["Density"].default_value = 2
        with raises("the mesh"):
            render()


def test_escape_ends_the_export_of_many_instances(scene):
    tree, geometry, end = geometry_nodes(tile(RED))
    line, scatter = (tree.nodes.new(f"GeometryNode{k}") for k in ("MeshLine", "InstanceOnPoints"))
    line.inputs["Count"].default_value = 5000
    tree.links.new(line.outputs[0], scatter.inputs["Points"])
    tree.links.new(geometry, scatter.inputs["Instance"])
    tree.links.new(scatter.outputs[0], end)
    gathering, flat_instances, read = addon("sync.gathering"), addon("sync.flat_instances"), []
    pack = gathering.packed_rows

    def counting(matrix):
        read.append(1)
        return pack(matrix)

    with (
        replaced(flat_instances, "MIN_INSTANCES", 10_000),
        replaced(gathering, "packed_rows", counting),
        replaced(addon("render.final").FinalRender, "_is_stopped", lambda _: len(read) > 100),
    ):
        bpy.ops.render.render()
    assert 100 < len(read) < 1000
    read.clear()
    with (  # In bulk, it reads the matrices of a sample: here it would be of 500.
        replaced(flat_instances, "_WITNESS_STRIDE", 10),
        replaced(flat_instances, "packed_rows", counting),
        replaced(gathering, "packed_rows", counting),  # Before 4.5, nothing is read in bulk.
        replaced(addon("render.final").FinalRender, "_is_stopped", lambda _: len(read) > 100),
    ):
        bpy.ops.render.render()
    assert 100 < len(read) < 400
    assert_colour(render(), RED)


def test_escape_hands_no_large_image_over(scene):
    image = bpy.data.images.new("Painted", 8, 8)
    image.pixels[:] = (1, 0, 0, 1) * 64
    tile(glow_from("TexImage", image=image))
    pixels, read, sent = addon("sync.image_pixels"), [], []
    own_pixels = pixels.own_pixels
    with (
        replaced(pixels, "own_pixels", lambda image: read.append(1) or own_pixels(image)),
        replaced(addon("binding").Scene, "set_image", lambda *_: sent.append(1)),
        replaced(addon("render.final").FinalRender, "_is_stopped", lambda _: bool(read)),
    ):
        bpy.ops.render.render()
    assert (read, sent) == ([1], [])
    assert_colour(render(), RED)


def test_sample_parts_are_checked(scene):
    for part, why in (("0/2", "counted from 1"), ("2", "like 1/8"), ("1/3", "3 parts of 2")):
        with variables(KILN_SAMPLE_PART=part), raises(why):
            render()


def test_several_devices_are_chosen_in_the_preferences(scene):
    preferences = addon("preferences")
    with replaced(os, "environ", {}):
        chosen = []
        for device in ("cpu", "cuda:10", "cuda:2", "cpu", "cuda:10", "cuda:2"):
            bpy.ops.kiln.toggle_device(device=device)
            chosen.append(preferences.device_request())
    assert chosen[2:] == ["cuda:2,cuda:10,cpu", "cuda:2,cuda:10", "cuda:2", "auto"]
    tile(RED)
    with variables(KILN_DEVICE="cpu,cpu"):
        assert_colour(render(), RED)


def test_the_tracer_is_chosen_in_the_preferences_unless_the_variable_is_set(scene):
    module = addon("preferences")
    preferences = bpy.context.preferences.addons[module.MODULE].preferences
    tile(RED)
    with variables(KILN_TRACING=""):
        render()
        before = workers()
        with replaced(preferences, "tracing", "SOFTWARE"):
            assert module.tracing_request() == kiln.Tracing.SOFTWARE
            assert_colour(render(), RED)
            assert set(workers()).isdisjoint(before)
            with variables(KILN_TRACING="hardware"):
                assert module.tracing_request() == kiln.Tracing.DEFAULT


def test_tiles_that_wait_for_the_denoiser_land_in_their_places(scene):
    """In a window they are shown as they come, unfinished."""
    tile(RED, 2, 2)
    scene.cycles.tile_size = 12
    render_scene = kiln.Session.render

    def never_finishing(session, scene, on_tile, **options):
        def unfinished(done):
            on_tile(kiln.Tile(done.rect, done.samples, False, done.passes))

        return render_scene(session, scene, on_tile=unfinished, **options)

    expected = render()
    with replaced(kiln.Session, "render", never_finishing):
        np.testing.assert_allclose(render(), expected, atol=1e-4)
