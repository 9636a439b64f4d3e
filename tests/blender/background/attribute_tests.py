"""Each of Cycles' standard names, on each kind of geometry, reads as in Cycles or is reported."""

import bpy
import numpy as np
from inside import addon, render

from props import chain
from stage import assign, finish, link, material, node

NAMES = """
    P N Ng position radius uv UVMap generated generated_transform tangent tangent_sign
    undisplaced_tangent undisplaced_tangent_sign UVMap.tangent UVMap.tangent_sign
    UVMap.undisplaced_tangent vertex_color undeformed undisplaced undisplaced_N particle
    curve_intercept curve_length curve_random point_random ptex_face_id ptex_uv density color flame
    heat temperature velocity velocity_x pointiness random_per_island shadow_transparency motion_P
    motion_N sharp_face own
""".split()
LIFT = 10  # Emission cannot be negative.


def quad(is_smooth):
    mesh = bpy.data.meshes.new("Quad")
    mesh.from_pydata([(-1, -1, 0), (1, -1, 0.5), (1, 1, 0.5), (-1, 1, 0)], [], [(0, 1, 2, 3)])
    mesh.uv_layers.new(name="UVMap")
    colours = mesh.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    colours.data.foreach_set("color", [0.1, 0.2, 0.3, 1] * 4)
    mesh.attributes.default_color_name = "Paint"
    mesh.polygons[0].use_smooth = is_smooth
    return mesh


def strand():
    curves = bpy.data.hair_curves.new("Strand")
    curves.add_curves([3])
    curves.points.foreach_set("position", [-1, 0, 0, 0, 0, 0, 1, 0, 0])
    curves.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", [0.5] * 3)
    return curves


def vertex():
    mesh = bpy.data.meshes.new("Vertex")
    mesh.from_pydata([(0, 0, 0.25)], [], [])
    return mesh


KINDS = {
    "flat": lambda: quad(False),
    "smooth": lambda: quad(True),
    "curve": strand,
    "point": vertex,
}


def showing(name):
    look = material()
    value = node(look, "Attribute", attribute_name=name)
    look.cycles.emission_sampling = "NONE"
    return finish(look, "Emission", {"Color": node(look, "VectorMath", {0: value, 1: [LIFT] * 3})})


def assert_names_read_alike(scene, is_stored, turn=0):
    """A pixel for each name and kind. With `is_stored`, an attribute is stored under it."""
    for column, name in enumerate(NAMES):
        look = showing(name)
        for row, (kind, make) in enumerate(KINDS.items()):
            data = make()
            data.materials.append(look)
            if is_stored and name not in {*data.attributes.keys(), "radius", "sharp_face"}:
                stored = data.attributes.new(name, "FLOAT_VECTOR", "POINT").data
                stored.foreach_set("vector", [7, 8, 9] * len(stored))
            place = (4 * column + 0.1, 4 * row + 0.05, 0)
            obj = link(data, name=f"{name} on {kind}", location=place, rotation_euler=(0, 0, turn))
            if kind == "point":
                chain(obj, look, ("MeshToPoints", {"Radius": 0.6}))
    scene.camera.location = (2 * len(NAMES) - 2, 2 * len(KINDS) - 2, 10)
    scene.camera.data.ortho_scale = 4 * len(NAMES)
    assign(scene.render, resolution_x=len(NAMES), resolution_y=len(KINDS))
    assign(scene.cycles, pixel_filter_type="GAUSSIAN", filter_width=0.01, samples=1)
    theirs, ours = (render()[..., :3] - LIFT for scene.render.engine in ("CYCLES", "KILN"))
    assert (theirs > -LIFT / 2).mean() > 0.9
    warnings = addon("render.outcome").latest.warnings
    assert len(warnings) <= 10, warnings
    faults = []
    for row, column in np.argwhere(~np.isclose(ours, theirs, atol=0.02).all(axis=-1)):
        label = f"{NAMES[column]} on {[*KINDS][row]}"
        if f'"{label}"' not in "".join(warnings):
            faults.append(f"{label}: {ours[row, column]} for {theirs[row, column]}")
    assert not faults, "\n".join(faults)


def test_standard_names(scene):
    assert_names_read_alike(scene, is_stored=False)


def test_standard_names_on_turned_objects(scene):
    assert_names_read_alike(scene, is_stored=False, turn=1)


def test_stored_attributes_with_standard_names(scene):
    assert_names_read_alike(scene, is_stored=True)
