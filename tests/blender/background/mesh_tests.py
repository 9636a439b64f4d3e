"""What the add-on leaves to the engine, or to arithmetic, must be what Blender would have given."""

import bmesh
import bpy
import numpy as np
from inside import addon, glow_from, render, replaced

from stage import assign, link

meshes = addon("sync.meshes")


def lumpy(make, name="Lumpy", roughness=0.1, **options):
    work, mesh, rng = bmesh.new(), bpy.data.meshes.new(name), np.random.default_rng(1)
    make(work, **options)
    for vertex in work.verts:
        vertex.co = np.add(vertex.co, rng.normal(0, roughness, 3))
    work.to_mesh(mesh)
    work.free()
    mesh.shade_smooth()
    return link(mesh, name=name)


def ball(name="Ball"):
    return lumpy(bmesh.ops.create_uvsphere, name, u_segments=7, v_segments=5, radius=2)


def smooth(name, positions, faces):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(positions, [], faces, shade_flat=False)
    return link(mesh, name=name)


def lacks_normals(item):
    return item.normals is None and item.normal_domain == addon("binding").Domain.POINT


def exported(is_derived=lacks_normals):
    """The scene's digest, and the names of the meshes that left something to the engine."""
    derived, digests, send = set(), [], meshes.MeshSync.set

    def note(sync, mesh_id, item, digest=None):
        if is_derived(item):
            derived.add(item.name)
        send(sync, mesh_id, item, digest)

    with replaced(meshes.MeshSync, "set", note):
        addon("render.dry_run").run(bpy.context, lambda sync: digests.append(sync.scene.digest()))
    return digests[0], derived


def blenders_own_normals():
    add = meshes.add_normals
    return replaced(meshes, "add_normals", lambda item, mesh, _: add(item, mesh, False))


def test_derived_normals_have_blenders_bits(scene):
    ball()
    ball("Far").data.transform([(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (900, 700, 800, 1)])
    ball("Tiny").data.transform(np.diag([1e-9, 1e-9, 1e-9, 1]).tolist())
    lumpy(bmesh.ops.create_icosphere, "Triangles", subdivisions=2, radius=1)
    cone = {"segments": 9, "radius1": 1, "radius2": 0.5, "depth": 1, "cap_ends": True}
    lumpy(bmesh.ops.create_cone, "Caps", 0.3, **cone)
    lumpy(bmesh.ops.create_grid, "Pieces", 0.01, x_segments=90, y_segments=90, size=1)
    corners = [(0, 0, 0), (1, 0, 0.3), (1, 1, 0.7), (0, 1, 0.1), (3, 4, 5)]
    smooth("Both sides, and a loose vertex", corners, [(0, 1, 2, 3), (3, 2, 1, 0)])
    smooth("No area", [(0, 0, 0), (1, 0, 0), (2, 0, 0), *corners], [(0, 1, 2), (0, 3, 5, 1)])
    for fault in (np.nan, np.inf):
        values = ball("Not finite").data.attributes["position"].data
        values.foreach_set(
            "vector", np.float32([fault, *(x for v in values for x in v.vector)])[:-1]
        )
    digest, derived = exported()
    assert derived == {obj.name for obj in scene.objects if obj.type == "MESH"}
    with blenders_own_normals():
        assert exported() == (digest, set())


def test_derived_normals_give_the_same_picture(scene):
    ball().data.materials.append(glow_from("NewGeometry", "Normal"))
    pixels = render()
    assert pixels[..., 0].max() > 0.5
    with blenders_own_normals():
        np.testing.assert_allclose(pixels, render(), atol=1e-6)


def test_other_normals_are_blenders(scene):
    ball("Plain")
    ball("Flat face").data.polygons[0].use_smooth = False
    ball("Sharp edge").data.edges[0].use_edge_sharp = True
    custom = ball("Custom").data
    custom.normals_split_custom_set_from_vertices([(0, 0, 1)] * len(custom.vertices))
    free = ball("Custom, on vertices").data
    free.attributes.new("custom_normal", "FLOAT_VECTOR", "POINT").data[0].vector = (1, 0, 0)
    ball("Modified").modifiers.new("Array", "ARRAY")
    link(bpy.data.metaballs.new("Metaball"), name="Metaball").data.elements.new()
    digest, derived = exported()
    assert derived - {"Custom, on vertices"} == {"Plain"}
    with blenders_own_normals():  # Before Blender 4.5, that attribute has no meaning.
        assert exported()[0] == digest
    assign(scene.kiln, use_checkpoints=True)
    assert not exported()[1]


def test_normals_of_deforming_meshes_are_blenders(scene):
    scene.render.use_motion_blur = True
    rigid, shaped = ball("Rigid"), ball("Shaped")
    shaped.shape_key_add()
    key = shaped.shape_key_add()
    key.data[0].co.x += 1
    for frame in (0, 2):
        rigid.location.x = key.value = frame / 2
        rigid.keyframe_insert("location", frame=frame)
        key.keyframe_insert("value", frame=frame)
    ball("Fast").data.attributes.new("velocity", "FLOAT_VECTOR", "POINT").data[0].vector.x = 20
    digest, deforming = exported(lambda item: item.motion_normals is not None)
    assert deforming == {"Shaped", "Fast"}
    assert "Rigid" in exported()[1]
    with blenders_own_normals():
        assert exported()[0] == digest


def test_triangles_are_blenders(scene):
    lumpy(bmesh.ops.create_icosphere, "Triangles", subdivisions=2, radius=1)
    lumpy(bmesh.ops.create_grid, "Folded quads", 1, x_segments=200, y_segments=200, size=1)
    ball("Both")
    assert ball("With normals at hand").data.polygon_normals[0].vector.length
    ball("Subdivided").modifiers.new("Subdivision", "SUBSURF")
    line = [(x, 0.1 * x, 0.7 * x) for x in np.random.default_rng(1).normal(size=400)]
    smooth("Slivers", line, np.arange(400).reshape(-1, 4).tolist())
    corners = [(0, 0, 0), (1, 0, 0.3), (2, 1, 0.7), (1, 2, 0.1), (0, 1, 0), (3, 4, 5)]
    smooth("Four corners on average", corners, [(0, 1, 5), (0, 1, 2, 3, 4)])
    digest, left_to_kiln = exported(lambda item: item.face_starts is not None)
    every_mesh = {obj.name for obj in scene.objects if obj.type == "MESH"}
    assert left_to_kiln == every_mesh - {"Four corners on average"}
    with replaced(meshes, "_small_face_starts", lambda *_: None):
        assert exported(lambda item: item.face_starts is not None) == (digest, set())
