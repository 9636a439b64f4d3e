"""Scenes, sessions and viewports, driven through the bindings."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import kiln

SETTINGS = kiln.Settings(width=24, height=16, samples=2, filter=kiln.Filter.BOX, filter_width=1)
# It covers the lower left quarter of the frame.
QUAD = kiln.Mesh(
    positions=[(-9, -9, -5), (0, -9, -5), (0, 0, -5), (-9, 0, -5)],
    corner_vertices=[0, 1, 2, 0, 2, 3],
)


def glowing(colour, source=None):
    emission = {"Color": colour, "Strength": {"type": "VALUE", "value": 1}}
    nodes = [
        {"type": "ShaderNodeOutputMaterial", "inputs": {"Surface": {"link": [1, "Emission"]}}},
        {"type": "ShaderNodeEmission", "inputs": emission},
        *([source] if source else []),
    ]
    return kiln.Material(graph=json.dumps({"version": 1, "trees": [{"output": 0, "nodes": nodes}]}))


def plain(*colour):
    return glowing({"type": "RGBA", "value": [*colour, 1]})


@pytest.fixture
def scene(library):
    with kiln.Scene(library) as made:
        made.set_settings(SETTINGS)
        made.set_mesh(1, QUAD)
        made.set_material(1, plain(0.5, 0.25, 2))
        made.set_object(1, kiln.Object(mesh=1, materials=[1]))
        yield made


@pytest.fixture(scope="module")
def session(library):
    with kiln.Session(library) as made:
        yield made


def assert_quad(picture, colour):
    np.testing.assert_allclose(
        picture[:7, :11], np.broadcast_to((*colour, 1), (7, 11, 4)), atol=1e-4
    )
    assert not picture[9:, :, :3].any()
    assert not picture[:, 13:, :3].any()


def test_picture_is_bottom_row_first(session, scene):
    assert_quad(session.render_picture(scene), (0.5, 0.25, 2))


@pytest.mark.parametrize("isolated", [False, True])
def test_a_sessions_tracing_wins_over_the_variable(library, scene, monkeypatch, isolated):
    monkeypatch.setenv("KILN_TRACING", "rtx")
    with kiln.Session(library, "cpu", isolated=isolated, tracing=kiln.Tracing.HARDWARE) as session:
        assert session.render(scene).hardware_tracing is False
    with pytest.raises(kiln.KilnError, match="KILN_TRACING"):
        kiln.Session(library, "cpu", isolated=isolated).render(scene)


def test_border_and_tiles_are_parts_of_the_frame(session, scene):
    whole = session.render_picture(scene)
    scene.set_settings(replace(SETTINGS, border=kiln.Rect(3, 2, 20, 11), tile_size=8))
    np.testing.assert_allclose(session.render_picture(scene), whole[2:13, 3:23], atol=1e-5)


def test_attributes_and_needs(library, session, scene):
    node = {
        "type": "ShaderNodeAttribute",
        "properties": {"attribute_name": "Färbung", "attribute_type": "GEOMETRY"},
    }
    material = glowing({"link": [2, "Color"]}, node)
    assert library.inspect(material, 503).attributes == {"Färbung"}
    paint = kiln.Attribute(name="Färbung", components=3, values=np.tile([0.1, 0.2, 0.3], 4))
    scene.set_material(1, material)
    scene.set_mesh(1, replace(QUAD, attributes=[paint]))
    assert_quad(session.render_picture(scene), (0.1, 0.2, 0.3))


@pytest.mark.parametrize(
    ("pixels", "as_floats", "expected"),
    [
        (np.uint8(128), False, 0.21586),
        (np.float32(128 / 255), True, 0.21586),
        (np.float64(0.5), False, 0.5),
    ],
)
def test_pixel_formats(session, scene, pixels, as_floats, expected):
    texture = {"type": "ShaderNodeTexImage", "properties": {"image": 7}}
    scene.set_material(1, glowing({"link": [2, "Color"]}, texture))
    image = kiln.Image(
        pixels=np.full((2, 3, 4), pixels), bytes_as_floats=as_floats, alpha=kiln.Alpha.IGNORED
    )
    scene.set_image(7, image)
    assert_quad(session.render_picture(scene), (expected,) * 3)


def test_file_gives_the_same_scene(library, session, scene, tmp_path):
    scene.save(tmp_path / "scène 1.kiln")
    loaded = kiln.Scene(library, tmp_path / "scène 1.kiln")
    assert (loaded.settings(), loaded.camera()) == (scene.settings(), scene.camera())
    assert_quad(session.render_picture(loaded), (0.5, 0.25, 2))


def test_small_meshes_arrive_from_the_blocks_that_they_share(session, scene):
    positions, shown = np.pad(QUAD.positions, ((0, 900), (0, 0))), (2, 30, 55, 99)
    for mesh_id in range(2, 100):
        scene.set_mesh(mesh_id, replace(QUAD, positions=positions * (mesh_id in shown)))
        if mesh_id % 10 == 0:
            session.prepare(scene)
    for mesh_id in shown:
        scene.set_object(1, kiln.Object(mesh=mesh_id, materials=[1]))
        assert_quad(session.render_picture(scene), (0.5, 0.25, 2))
        scene.remove_mesh(mesh_id)


@pytest.mark.parametrize(
    "positions",
    [
        np.float32(QUAD.positions).tobytes(),
        bytearray(np.float32(QUAD.positions)),
        np.frombuffer(np.float32(QUAD.positions).tobytes(), np.float32),
        np.asfortranarray(QUAD.positions, np.float32),
        np.float32(QUAD.positions).repeat(2, axis=0)[::2],
        np.array(QUAD.positions, ">f4"),
        np.int32(QUAD.positions),
    ],
    ids=["bytes", "bytearray", "read-only", "columns", "gaps", "big-endian", "integers"],
)
def test_arrays_may_have_any_layout(scene, positions):
    expected = scene.digest()
    scene.set_mesh(1, replace(QUAD, positions=positions))
    assert scene.digest() == expected


@pytest.mark.parametrize(
    ("second", "quad"), [((1, -1, 0), [3, 4, 5, 3, 5, 6]), ((1, 0.5, 0), [3, 4, 6, 4, 5, 6])]
)
def test_quads_are_split_along_a_diagonal_that_lies_inside(scene, second, quad):
    positions = [(0, 0, 0), second, (2, 0, 0), (1, 1, 0)]
    mesh = kiln.Mesh(positions=positions, corner_vertices=[0, 1, 2, 0, 1, 2, 3, 1, 2, 3])
    triangles, faces = [0, 1, 2, *quad, 7, 8, 9], [0, 1, 1, 2]
    scene.set_mesh(1, replace(mesh, triangle_corners=triangles, triangle_faces=faces, face_count=3))
    expected = scene.digest()
    scene.set_mesh(1, replace(mesh, face_starts=[0, 3, 7]))
    assert scene.digest() == expected


def test_missing_vertex_normals_are_derived_after_each_edit(session, scene):
    scene.set_material(1, glowing({"link": [2, "Normal"]}, {"type": "ShaderNodeNewGeometry"}))
    for slope in (0.75, 0):
        positions = [(x, y, -20 - slope * x) for x in (-40, 0) for y in (-40, 0)]
        # A triangle that is too small to see turns the normal of each corner halfway to +Y.
        flaps = [np.add(at, step) for at in positions for step in ((0, 0, 0.01), (0.01, 0, 0))]
        mesh = kiln.Mesh(
            positions=[*positions, *flaps],
            corner_vertices=[0, 2, 3, 1, *(k for i in range(4) for k in (i, 4 + 2 * i, 5 + 2 * i))],
            triangle_corners=[0, 1, 2, 0, 2, 3, *range(4, 16)],
            triangle_faces=[0, 0, 1, 2, 3, 4],
            face_count=5,
            normal_domain=kiln.Domain.POINT,
        )
        scene.set_mesh(1, mesh)
        session.prepare(scene)
        expected = np.array([slope / np.hypot(slope, 1), 1, 1 / np.hypot(slope, 1)]) / 2**0.5
        np.testing.assert_allclose(session.render_picture(scene)[4, 6, :3], expected, atol=1e-3)


def test_exception_in_a_callback_ends_the_render(session, scene):
    def fail(_progress):
        raise ZeroDivisionError

    scene.set_settings(replace(SETTINGS, samples=1 << 24))
    with pytest.raises(ZeroDivisionError):
        session.render(scene, on_progress=fail)
    scene.set_settings(SETTINGS)
    assert session.render(scene).paths == 24 * 16 * 2


def test_viewport_follows_edits(library, scene):
    with kiln.Viewport(library) as viewport:
        for restart, colour in enumerate([(1, 0, 0), (0, 0, 1)], start=1):
            scene.set_material(1, plain(*colour))
            viewport.restart(scene)
            while not (state := viewport.poll(1)).finished:
                pass
            assert (state.error, state.picture_restart) == ("", restart)
            assert_quad(state.picture.passes["Combined"], colour)


@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        ({"positions": [0, 0, 0, 1]}, ValueError, "positions has 4 values"),
        ({"face_slots": [0]}, ValueError, "face_slots has 1 entries instead of 2"),
        ({"triangle_faces": [0], "face_count": 1}, ValueError, "triangle_faces has 1"),
        (
            {"normal_domain": kiln.Domain.CORNER, "normals": np.ones((4, 3))},
            ValueError,
            "normals has 4",
        ),
        (
            {"normal_domain": kiln.Domain.POINT, "motion_positions": [QUAD.positions] * 2},
            kiln.KilnError,
            "normals has 0 entries instead of 4",
        ),
        ({"corner_vertices": [0, 1, 4]}, kiln.KilnError, "4 vertices"),
        ({"corner_vertices": [0, 1, 2, 1 << 30], "face_starts": [0]}, kiln.KilnError, "4 vertices"),
        ({"face_starts": [0]}, kiln.KilnError, "face 0 6 corners instead of 3 or 4"),
        ({"face_starts": [0, 4]}, kiln.KilnError, "face 1 2 corners"),
        ({"face_starts": [0, 3, 0]}, kiln.KilnError, "face 1 -3 corners"),
        ({"face_starts": [3]}, kiln.KilnError, "first corner without a face"),
    ],
)
def test_bad_mesh_is_named_and_changes_nothing(session, scene, fault, error, message):
    with pytest.raises(error, match=message):
        scene.set_mesh(1, replace(QUAD, **fault))
    assert_quad(session.render_picture(scene), (0.5, 0.25, 2))


def test_errors_carry_their_status(library, tmp_path):
    with pytest.raises(kiln.KilnError, match="absent") as raised:
        kiln.Scene(library, tmp_path / "absent.kiln")
    assert raised.value.status == kiln.Status.FILE
    with pytest.raises(kiln.KilnError, match="abacus"):
        kiln.Session(library, "abacus").device()


def test_closed_handle_raises(scene):
    scene.close()
    with pytest.raises(ValueError, match="closed"):
        scene.set_camera(kiln.Camera())


def test_devices_end_with_the_cpu(library):
    found = library.devices()
    assert (found.devices[-1].id, found.devices[-1].usable) == ("cpu", True)
    assert bool(found.why_no_gpu) == (len(found.devices) == 1)


def test_manuals_example_runs(library, tmp_path, monkeypatch):
    manual = (Path(__file__).resolve().parents[2] / "docs/python.md").read_text()
    example = re.search(r"## The bindings.*?```python\n(.*?)```", manual, flags=re.S)[1]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(kiln, "Library", lambda: library)
    names = {}
    exec(example, names)
    assert names["picture"][32, 32, 0] > 0.1
    assert names["picture"][0, 0, 0] == 0


def test_bake_takes_the_place_of_the_camera_and_is_saved(library, session, scene, tmp_path):
    scene.set_settings(kiln.Settings(width=2, height=1, samples=1))
    texels = {"triangles": [1, 2**32 - 1], "weights": [(0.5, 0.5), (0, 0)]}
    scene.set_bake(kiln.Bake(object=1, type=kiln.BakeType.POSITION, **texels))
    scene.save(tmp_path / "bake.kiln")
    with kiln.Scene(library, tmp_path / "bake.kiln") as loaded:
        picture = session.render_picture(loaded)
    np.testing.assert_allclose(picture[0], [(-4.5, -4.5, -5, 1), (0, 0, 0, 0)], atol=0.01)
