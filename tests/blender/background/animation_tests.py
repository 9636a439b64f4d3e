"""Runs of frames, with and without Persistent Data."""

import os
from collections import defaultdict
from contextlib import contextmanager

import bpy
import numpy as np
from inside import (
    BLUE,
    GREEN,
    RED,
    addon,
    assert_colour,
    filled,
    folder,
    glow,
    glow_from,
    load_pixels,
    render,
    replaced,
    sequence,
    tile,
)
from processes import resident_megabytes, workers

from stage import assign, ball, lamp, matte, sky

kiln = addon("binding")


def animate(owner, path, *values):
    for frame, value in enumerate(values, 1):
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def render_run(scene, count, file_format="OPEN_EXR"):
    target = folder()
    assign(scene, frame_start=1, frame_end=count)
    scene.render.image_settings.file_format = file_format
    scene.render.image_settings.color_depth = "32" if file_format == "OPEN_EXR" else "8"
    scene.render.filepath = str(target / "frame")
    bpy.ops.render.render(animation=True)
    return sorted(target.iterdir())


@contextmanager
def activities_by_frame():
    """What the worker says that it prepares."""
    seen, render_scene = {}, kiln.Session.render

    def watched(session, scene, on_progress, **options):
        own = seen.setdefault(bpy.context.scene.frame_current, set())

        def note(progress):
            if progress.phase == kiln.Phase.PREPARING:
                own.add(progress.activity)
            on_progress(progress)

        return render_scene(session, scene, on_progress=note, **options)

    with replaced(kiln.Session, "render", watched):
        yield seen


def everything_changes(scene):
    sky(scene, (0.2, 0.2, 0.2, 1))
    animate(scene.world.node_tree.nodes["Background"].inputs[1], "default_value", 1, 1, 2, 2)
    tile(matte(0.5, 0.5, 0.5)).scale = (4, 4, 1)
    animate(scene.camera, "location", (0, 0, 10), (0.3, 0, 10), (0.3, 0, 10), (0, 0.3, 10))
    animate(lamp("SUN", 1), "hide_render", True, True, False, False)
    animate(lamp("SUN", 1, (-3, 0, 2)).data, "energy", 1, 2, 2, 3)
    animate(ball(matte(0.8, 0.2, 0.2)), "location", (-2, 2, 1), (-2, 2, 1), (-1, 2, 1), (0, 2, 1))
    tile(sequence(RED, GREEN, BLUE, RED), 2.5, -2.5).location.z = 0.1
    # Its shape and its material change in the same frames.
    look = matte(0.1, 0.1, 0.1)
    colour = look.node_tree.nodes["Diffuse BSDF"].inputs[0]
    animate(colour, "default_value", *[(*c, 1) for c in (RED, GREEN, GREEN, BLUE)])
    row = assign(tile(look), location=(-3, -1, 0.5), scale=(0.4, 0.4, 1))
    animate(row.modifiers.new("Array", "ARRAY"), "count", 1, 2, 4, 3)
    bent = assign(tile(look), location=(2.5, 1, 0.5))
    bent.shape_key_add()
    key = bent.shape_key_add()
    key.data[0].co.x = 0.5
    animate(key, "value", 0, 1, 0.5, 0.5)
    scene.cycles.use_animated_seed = True


def test_a_frame_alone_equals_that_frame_in_a_run(scene):
    everything_changes(scene)
    for scene.render.use_motion_blur in (False, True):
        scene.render.use_persistent_data, alone = False, []
        for frame in range(1, 5):
            scene.frame_set(frame)
            alone.append(render())
        assert all(np.abs(alone[i] - alone[i + 1]).mean() > 0.01 for i in range(3))
        for scene.render.use_persistent_data in (False, True):
            run = [load_pixels(path) for path in render_run(scene, 4)]
            np.testing.assert_allclose(run, alone, atol=1e-4)


def test_a_fly_through_is_prepared_once(scene):
    tile(glow_from("TexImage", image=filled(GREEN)))
    tile(RED, 2).modifiers.new("Subdivision", "SUBSURF")
    animate(scene.camera, "location", (0, 0, 10), (1, 0, 10), (2, 0, 10))
    work = {"Building the BVH", "Loading textures", "Compiling materials"}
    for scene.render.use_persistent_data in (False, True):
        with activities_by_frame() as seen:
            last = render_run(scene, 3)[-1]
        assert [seen[frame] & work for frame in (1, 2, 3)] == [work, set(), set()], seen
        assert_colour(load_pixels(last), GREEN, -2)


@contextmanager
def sent_by_frame():
    """The names of the meshes, materials and objects that the scene is given."""
    seen, scene_type = defaultdict(set), addon("sync.finite").ForgivingScene

    def noting(kind):
        send = getattr(scene_type, f"set_{kind}")

        def note(scene, item_id, item):
            seen[bpy.context.scene.frame_current].add(f"{kind} {item.name}")
            send(scene, item_id, item)

        return replaced(scene_type, f"set_{kind}", note)

    with noting("mesh"), noting("material"), noting("object"):
        yield seen


def test_a_frame_sends_only_what_differs(scene):
    tile(RED, -3, name="Still")
    animate(tile(RED, name="Moving"), "location", (0, 0, 0), (0, 1, 0), (0, 1, 0))
    edited, look = tile(GREEN, 3, name="Edited"), assign(glow(BLUE), name="Fading")
    tile(look, 0, -3)
    animate(look.node_tree.nodes["Emission"].inputs[1], "default_value", 1, 1, 0.5)

    def edit(scene, *_):
        edited.data.vertices[0].co.y = -2 if scene.frame_current == 3 else -1

    bpy.app.handlers.frame_change_pre.append(edit)
    with sent_by_frame() as sent:
        render_run(scene, 3)
    assert (sent[2], sent[3]) == ({"object Moving"}, {"mesh Edited", "material Fading"}), sent


def test_a_mesh_that_stops_deforming_loses_its_blur(scene):
    square = tile(RED)
    square.shape_key_add()
    key = square.shape_key_add()
    key.data[0].co.x = key.data[3].co.x = -4
    animate(key, "value", 1, 0, 0, 0)  # Frames 2 and 3 have one shape, but only the first moves.
    assign(scene.render, use_motion_blur=True, motion_blur_shutter=1.5)
    scene.cycles.samples = 64
    for scene.render.use_persistent_data in (False, True):
        blurred, still = (load_pixels(path)[16, 10, 0] for path in render_run(scene, 3)[1:])
        assert blurred > 0 == still, (blurred, still)


def test_the_end_of_an_animation_frees_the_scene(scene):
    tile(RED)
    released, frames = [], []
    with replaced(kiln.Session, "release", lambda _: released.append(len(frames))):
        bpy.app.handlers.render_post.append(lambda *_: frames.append(1))
        render_run(scene, 3)
    assert released == [3], released


def test_persistent_data_follows_edits_layers_and_eyes(scene):
    scene.render.use_persistent_data = True
    square = tile(RED)
    assert_colour(render(), RED)
    square.data.materials[0] = glow(BLUE)
    square.data.vertices[1].co.x = square.data.vertices[2].co.x = 3
    square.data.update()
    assert_colour(render(), BLUE, 2)
    scene.view_layers.new("Other").material_override = glow(GREEN)
    for scene.view_layers[0].use, colour in ((True, BLUE), (False, GREEN), (True, BLUE)):
        assert_colour(render(), colour)
    scene.render.use_multiview = True
    paths = render_run(scene, 2, "PNG")  # Blender 4.3 cannot load its EXR file of one eye.
    assert len(paths) == 4
    for path in paths:
        assert_colour(load_pixels(path), BLUE)


def test_turning_persistent_data_off_frees_the_scene(scene):
    tile(RED).modifiers.new("Subdivision", "SUBSURF").render_levels = 8
    scene.render.use_persistent_data = True
    render()
    (worker,) = workers()
    held = resident_megabytes([worker])
    scene.render.use_persistent_data = False
    assert resident_megabytes([worker]) < held - 8


def test_memory_is_level_over_200_frames(scene):
    """Each frame has a new mesh and a new texture, of which a leak would keep 30 MB or more."""
    image = bpy.data.images.new("Changing", 256, 256)
    square = tile(glow_from("TexImage", image=image))
    square.modifiers.new("Subdivision", "SUBSURF").render_levels = 4
    square.modifiers.new("Wave", "WAVE")
    assign(scene.render, use_persistent_data=True, resolution_x=8, resolution_y=8)
    sizes = []

    def after_frame(*_):
        sizes.append([resident_megabytes([process]) for process in (os.getpid(), *workers())])
        image.generated_color = (len(sizes) / 200, 0, 0, 1)

    bpy.app.handlers.render_post.append(after_frame)
    paths = render_run(scene, 200)
    assert load_pixels(paths[-1])[4, 4, 0] > load_pixels(paths[100])[4, 4, 0] > 0
    growth = np.median(sizes[180:], axis=0) - np.median(sizes[30:50], axis=0)
    assert (growth < 12).all(), growth
