"""What stepping through time gives, and that it leaves no trace."""

import bpy
import numpy as np
from inside import RED, Skip, addon, folder, load_pixels, render, tile

from moving import open_shutter
from props import animate
from stage import assign, matte, surface
from strands import tuft


def show_pass(scene, name):
    if bpy.app.version >= (5, 0):
        tree = scene.compositing_node_group = bpy.data.node_groups.new("Tree", "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        output = tree.nodes.new("NodeGroupOutput")
    else:
        scene.use_nodes = True
        tree = scene.node_tree
        output = tree.nodes["Composite"]
    tree.links.new(tree.nodes.new("CompositorNodeRLayers").outputs[name], output.inputs[0])


def moving_things(scene):
    assign(scene.camera.data, type="PERSP", lens=45)
    animate(scene.camera, "location", (-0.2, 0, 10), (0.3, 0.1, 10))
    animate(scene.camera.data, "lens", 43, 46)
    animate(tile(RED, -2, 2), "rotation_euler", (0, 0, 0), (0.2, 0, 0.6))
    animate(tile(RED, 2, 2).modifiers.new("Rise", "DISPLACE"), "strength", 0.5, 3)
    tile(RED, -2, -2)
    hair = assign(tuft(matte(*RED), (0, 0, 0), 1), scale=(14, 14, 1))
    animate(hair, "location", (1, -2, 0), (2, -3, 0))
    scene.frame_set(1)


def test_vector_pass_equals_cycles(scene):
    moving_things(scene)
    assign(scene.cycles, pixel_filter_type="GAUSSIAN", filter_width=0.01, samples=1)
    scene.render.engine = "CYCLES"
    scene.view_layers[0].use_pass_vector = True
    show_pass(scene, "Vector")
    theirs = render()
    scene.render.engine = "KILN"
    ours = render()
    assert np.abs(theirs[..., :3]).max(axis=(0, 1)).min() > 1
    assert (np.abs(ours - theirs).max(axis=2) > 0.05).sum() <= 2


def test_orthographic_vectors_equal_cycles_or_are_reported(scene):
    tile(RED).scale = (9,) * 3
    animate(scene.camera, "location", (-0.5, 0, 10), (0.5, 0, 10))
    scene.frame_set(1)
    scene.render.engine, scene.view_layers[0].use_pass_vector = "CYCLES", True
    show_pass(scene, "Vector")
    theirs = render()
    scene.render.engine = "KILN"
    np.testing.assert_allclose(
        ours := render(), np.broadcast_to((2, 0, 2, 0), ours.shape), atol=1e-3
    )
    is_reported = bool(addon("render.outcome").latest.warnings)
    assert is_reported != np.allclose(ours, theirs, atol=0.01)


def test_the_denoisers_motion_passes_equal_cycles(scene):
    if not hasattr(layer := scene.view_layers[0].cycles, "denoising_store_motion_passes"):
        raise Skip("this Blender has no such passes")
    moving_things(scene)
    animate(scene.camera, "rotation_euler", (-0.01, -0.02, 0), (0.01, 0.02, 0))
    mirror = tile(surface("BsdfAnisotropic", {"Roughness": 0}))
    assign(mirror, location=(-3.5, 0, 1), rotation_euler=(0, 1.1, 0), scale=(2, 4, 1))
    assign(layer, denoising_store_passes=True, denoising_store_motion_passes=True)
    assign(scene.cycles, pixel_filter_type="GAUSSIAN", filter_width=0.01, samples=1)
    for name in ("Denoising Backward Motion", "Denoising Specular Motion"):
        scene.render.engine = "CYCLES"
        show_pass(scene, name)
        theirs = render()
        scene.render.engine = "KILN"
        ours = render()
        assert (np.abs(theirs[..., :2]).max(axis=2) > 0.3).sum() > 10, name
        assert (np.abs(ours - theirs).max(axis=2) > 0.05).sum() <= 2, name
    assert not (outcome := addon("render.outcome")).latest.warnings
    scene.camera.data.type = "ORTHO"
    render()
    assert "orthographic camera" in outcome.latest.warnings[0]


def test_frames_of_a_run_blur_as_they_do_alone(scene):
    moving_things(scene)
    open_shutter(scene)
    scene.render.motion_blur_position = "START"
    scene.render.image_settings.file_format = "OPEN_EXR"
    alone = []
    for frame in range(3):
        scene.frame_set(frame)
        alone.append(render())
        assert (scene.frame_current, scene.frame_subframe) == (frame, 0)
    assign(scene, frame_start=0, frame_end=2)
    assign(scene.render, use_persistent_data=True, filepath=str((target := folder()) / "frame"))
    bpy.ops.render.render(animation=True)
    np.testing.assert_allclose([load_pixels(p) for p in sorted(target.iterdir())], alone, atol=1e-4)
    scene.render.use_motion_blur = False
    scene.frame_set(1)
    sharp = render()
    assert np.abs(sharp - alone[1]).max() > 0.4
    scene.render.use_persistent_data = False
    np.testing.assert_allclose(render(), sharp, atol=1e-4)


def test_a_shifted_shutter_exports_the_same_bytes_each_time(scene):
    moving_things(scene)
    open_shutter(scene)
    scene.render.motion_blur_position = "END"
    path, exports = folder() / "scene.kiln", set()
    for _ in range(20):
        bpy.ops.kiln.export(filepath=str(path))
        exports.add(path.read_bytes())
    assert len(exports) == 1
