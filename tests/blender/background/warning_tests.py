"""Nothing differs from Cycles silently, and nothing that Kiln supports is warned about."""

import math

import bpy
from inside import RED, addon, filled, glow_from, render, tile
from mathutils import Vector

import displacement
import instancing
from node_builder import built_by_nodes
from stage import assign, finish, lamp, link, material, node, shape, sky, surface
from strands import tuft

outcome = addon("render.outcome")


def check():
    assert bpy.ops.kiln.check_scene() == {"FINISHED"}
    return outcome.latest.warnings


def assert_warned(*words):
    warnings = check()
    assert any(all(word in warning for word in words) for warning in warnings), (words, warnings)


def test_plain_scene_has_no_warning(scene):
    tile(RED)
    lamp("POINT", 10)
    sky(scene, (1, 1, 1, 1))
    link(assign(bpy.data.curves.new("Text", "FONT"), body="Kiln"))
    assign(link(bpy.data.hair_curves.new("Hidden")), hide_render=True)
    render()
    assert outcome.latest.warnings == ()
    assert check() == ()


def test_a_new_lamp_is_no_shadow_catcher_to_the_report(scene):
    tile(RED)
    for kind in ("POINT", "SUN", "SPOT", "AREA"):
        assert lamp(kind, 10).is_shadow_catcher
    scene.view_layers[0].cycles.denoising_store_passes = True
    assert features() <= {"passes"}


def test_settings_are_named(scene):
    assign(lamp("SUN", 1), name="Flat", scale=(1, 1, 0))
    expected = [['"Flat"', "scale of zero"]]
    if bpy.app.version >= (5, 3):
        scene.camera.data.type = "CUSTOM"
        scene.cycles.use_pixel_jitter = True
        scene.view_layers[0].cycles.use_pass_volume_majorant = True
        expected += [['"Camera"', "custom"], ["jitter"], ['"ViewLayer"', "Volume Majorant"]]
    warnings = check()
    for words in expected:
        assert any(all(word in warning for word in words) for warning in warnings), words
    assert len(warnings) == len(expected), warnings


def test_node_is_named_with_its_material_only_when_it_counts(scene):
    look = assign(material(), name="Ink")
    script = assign(node(look, "Script"), name="Toon step")
    script.outputs.new("NodeSocketColor", "Ink")
    node(look, "TexImage", image=filled(RED))
    tile(finish(look, "Emission"))
    assert check() == ()
    look.node_tree.links.new(script.outputs[0], look.node_tree.nodes["Emission"].inputs[0])
    assert_warned("Ink", "Toon step")
    render()
    (warning,) = outcome.latest.warnings
    assert "Ink" in warning
    assert "Toon step" in warning


def test_what_python_cannot_read_is_named(scene):
    instancing.instance_attributes(scene, repeated_ids=False)
    assert bool(check()) == (bpy.app.version < (4, 5))


def test_normal_map_on_the_original_surface_is_named(scene):
    look = displacement.displacing("BOTH")
    mapped = node(look, "NormalMap")
    look.node_tree.links.new(
        mapped.outputs[0], look.node_tree.nodes["Diffuse BSDF"].inputs["Normal"]
    )
    if hasattr(mapped, "base"):
        mapped.base = "ORIGINAL"
    tile(look)
    assert check() == ()
    look.displacement_method = "DISPLACEMENT"
    assert bool(check()) == (bpy.app.version >= (5, 0))


def features():
    check()
    return {entry.difference.feature for entry in outcome.report}


def test_what_the_manual_admits_is_named(scene):
    is_old, layer = bpy.app.version < (5, 0), scene.view_layers[0]
    box = shape("cube", surface("VolumeScatter"))
    tile(RED).is_shadow_catcher = True
    hair = tuft(surface("BsdfDiffuse"), (0, 0, 0))
    assert features() == set()
    scene.cycles.sample_clamp_direct = 1
    glowing = tile(glow_from("TexNoise"))
    assert features() == {"clamp_in_volume", "clamp_of_textured_light"}
    bpy.data.objects.remove(glowing)
    layer.use_pass_normal, scene.cycles.sample_clamp_direct = True, 0
    assert features() == (set() if is_old else {"passes_behind_volumes"})
    layer.use_pass_normal, box.hide_render, layer.cycles.denoising_store_passes = False, True, True
    assert features() - {"passes"} == {"catcher_albedo"}
    layer.cycles.denoising_store_passes = False
    scene.cycles.device, scene.cycles_curves.shape = "GPU", "THICK"
    assert features() == ({"gpu_curves"} if is_old else set())
    scene.cycles.device = "CPU"
    hair.data.materials[0] = surface("SubsurfaceScattering")
    assert features() == {"subsurface_on_points"}
    hair.data.materials[0] = surface("VolumeAbsorption")
    assert features() == {"volume_in_points"}
    hair.hide_render = True
    displacement.subdivide(tile(displacement.displacing("DISPLACEMENT")), "SIMPLE")
    assert features() == {"diced_displacement"}


def test_surface_of_a_volume_object_is_named(scene):
    look = material()
    output = node(look, "OutputMaterial", {"Volume": node(look, "VolumeScatter")})
    built_by_nodes(shape("cube"), look, lambda add, mesh: add("MeshToVolume", {0: mesh}))
    assert features() == set()
    look.node_tree.links.new(node(look, "BsdfGlass").outputs[0], output.inputs["Surface"])
    assert features() == {"surface_on_voxels"}


def test_a_colour_grid_is_named_where_cycles_takes_no_steps(scene):
    for name, is_named in (("", False), ("color", bpy.app.version >= (5, 0))):
        look = surface("VolumePrincipled", {"Color Attribute": name})
        built_by_nodes(shape("cube"), look, lambda add, mesh: add("MeshToVolume", {0: mesh}))
        assert ("colour_grid" in features()) == is_named


def test_accidents_of_cycles_are_named(scene):
    sun = lamp("SUN", 1)
    sun.scale.z = 0
    assert features() == {"flattened_spot"}
    sun.scale.z, scene.cycles.sample_clamp_direct = 1, 1
    sun.light_linking.receiver_collection = bpy.data.collections.new("Lit")
    assert features() == {"clamp_with_linking"}
    scene.cycles.sample_clamp_direct = 0
    look = material()
    shape("cube", finish(look, "VolumeAbsorption", {"Color": node(look, "LayerWeight")}))
    assert features() == ({"view_in_volume"} if bpy.app.version >= (5, 0) else set())
    tangents = glow_from("NewGeometry", "Tangent")
    built_by_nodes(shape("cube"), tangents, lambda add, _: add("Points"))
    assert "tangent_on_points" in features()


def test_a_world_volume_is_named_once_it_has_a_fine_texture(scene):
    sky(scene, (0, 0, 0, 1))
    world = scene.world
    fog = node(world, "VolumeScatter")
    output = next(each for each in world.node_tree.nodes if each.type == "OUTPUT_WORLD")
    world.node_tree.links.new(fog.outputs[0], output.inputs["Volume"])
    assert features() == set()
    world.node_tree.links.new(node(world, "TexNoise").outputs[0], fog.inputs["Density"])
    assert features() == {"textured_world_volume"}


def test_a_linked_lamp_is_named_where_the_light_tree_can_misweigh_it(scene):
    bpy.data.batch_remove([obj for obj in scene.objects if obj.type == "LIGHT"])
    lamp("POINT", 1).light_linking.receiver_collection = bpy.data.collections.new("Lit")
    lamp("AREA", 1)
    lamp("SUN", 1)
    scene.cycles.use_light_tree = True
    assert features() == set()
    lamp("SPOT", 1)
    assert features() == {"linking_in_light_tree"}
    scene.cycles.use_light_tree = False
    assert features() == set()


def test_a_flattened_point_lamp_is_named_beside_another(scene):
    bpy.data.batch_remove([obj for obj in scene.objects if obj.type == "LIGHT"])
    lamp("POINT", 1).scale.z = 0
    scene.cycles.use_light_tree = True
    assert features() == set()
    lamp("SPOT", 1)
    assert features() == {"flattened_spot"}


def test_small_differences_in_a_pass_are_named_only_with_it(scene):
    look = material()
    bump = node(look, "Bump", {"Height": node(look, "TexNoise")})
    tuft(finish(look, "BsdfDiffuse", {"Normal": bump}), (0, 0, 0))
    layer = assign(scene.view_layers[0], use_pass_normal=False)
    assert features() == set()
    layer.use_pass_normal = True
    assert features() == {"bump_on_curves"}


def test_blur_that_cycles_gets_wrong_on_a_diced_mesh_is_named(scene):
    displacement.subdivide(obj := shape("cube"), "SIMPLE")
    obj.data.attributes.new("velocity", "FLOAT_VECTOR", "POINT")
    assert features() == set()
    scene.render.use_motion_blur = True
    assert features() == {"diced_velocity"}
    obj.shape_key_add()
    assert ("diced_deformation" in features()) == (bpy.app.version < (4, 5))


def test_pointiness_is_named_only_on_a_diced_mesh(scene):
    obj = shape("cube", glow_from("NewGeometry", "Pointiness"))
    assert features() == set()
    displacement.subdivide(obj, "SIMPLE")
    assert features() == {"diced_pointiness"}


def test_quirks_of_marching_through_voxels_are_named(scene):
    look, is_five = material(), bpy.app.version >= (5, 0)
    finish(look, "VolumeScatter", {"Density": node(look, "VolumeInfo").outputs["Density"]})
    obj = link(bpy.data.volumes.new("Voxels"))
    obj.data.materials.append(look)
    assert features() == set()
    if is_five:
        scene.cycles.volume_biased = True
    assert ("marched_voxels" in features()) == is_five
    assert "diagonal_voxels" not in features()
    obj.rotation_euler.z = math.pi / 4
    assert "diagonal_voxels" in features()


def test_a_displacement_bump_on_flat_faces_with_custom_normals_is_named(scene):
    cube = shape("cube", assign(material(), displacement_method="BOTH"))
    assert features() == set()
    cube.modifiers.new("Normals", "WEIGHTED_NORMAL")
    assert features() == ({"bump_on_flat_faces"} if bpy.app.version >= (5, 1) else set())
    cube.data.shade_smooth()
    assert features() == set()


def test_adaptive_subdivision_is_not_named_at_any_level_or_crease(scene):
    obj = shape("cylinder")
    displacement.subdivide(obj, "CATMULL_CLARK")
    obj.data.attributes.new("crease_edge", "FLOAT", "EDGE").data[0].value = 0.5
    for obj.modifiers[-1].render_levels in (0, 2):
        assert features() == set()


def test_limits_that_a_render_reaches_warn(scene):
    look = material()
    finish(look, "VolumeScatter", {"Density": node(look, "TexNoise")})
    scatter = next(each for each in look.node_tree.nodes if each.type == "VOLUME_SCATTER")
    box = shape("cube", look)
    render()
    assert outcome.latest.warnings == ()
    step = node(look, "Math", {0: node(look, "TexNoise"), 1: 0.6}, operation="GREATER_THAN")
    solid = node(look, "Math", {0: step, 1: 1e7}, operation="MULTIPLY")
    look.node_tree.links.new(solid.outputs[0], scatter.inputs["Density"])
    render()
    assert any("very dense" in text for text in outcome.latest.warnings) == (
        bpy.app.version >= (5, 0)
    )
    for _ in range(31):
        box.data.materials.append(None)
    box.data.materials.append(surface("VolumeAbsorption"))
    assert_warned('"Cube"', "31 material slots")


def test_overlapping_faces_are_named_where_rounding_decides_their_light(scene):
    first = shape("cube", surface("BsdfDiffuse"))
    second = assign(first.copy(), location=first.location + Vector((0.3, 0.4, 0)))
    scene.collection.objects.link(second)
    assert features() == {"overlapping_faces"}
    render()
    assert any("overlap" in warning for warning in outcome.latest.warnings)
    second.scale.x = -second.scale.x
    assert features() == {"overlapping_faces"}
    second.location.z += 1e-4
    assert features() == set()
    second.location = first.location + Vector((first.dimensions.x, 0, 0))  # Side by side.
    assert features() == set()
    second.location = first.location
    first.data.materials[0] = surface("VolumeAbsorption")
    assert features() == set()
    first.data.materials[0] = surface("BsdfDiffuse")
    second.data = first.data.copy()
    assert features() == set()
    first.data.materials[0] = surface("SubsurfaceScattering")
    assert features() == {"overlapping_faces"}


def test_overlapping_faces_of_a_lone_mesh_are_named_if_slanted_or_blurred(scene):
    rug = shape("plane")
    rug.modifiers.new("Row", "ARRAY").relative_offset_displace = (0.5, 0, 0)
    rug.rotation_euler.x = 0.3
    assert features() == {"overlapping_faces"}
    rug.rotation_euler.x = math.pi / 2
    scene.view_layers[0].use_pass_vector = True
    assert features() <= {"orthographic_vectors"}
    scene.view_layers[0].use_pass_vector, scene.render.use_motion_blur = False, True
    assert features() == {"overlapping_faces"}


def test_a_sheet_with_two_sides_is_named_but_not_solids_that_touch(scene):
    row = assign(shape("cube"), rotation_euler=(0.2, 0.3, 0.4))
    row.modifiers.new("Row", "ARRAY").count = 4
    assert features() == set()
    leaf = assign(shape("plane"), location=(0, 0, 5), rotation_euler=row.rotation_euler)
    back = assign(leaf.modifiers.new("Back", "SOLIDIFY"), thickness=0, use_rim=False)
    assert features() == {"overlapping_faces"}
    back.thickness = 1e-3
    assert features() == set()


def test_overlapping_faces_are_found_within_an_instance_and_on_a_lone_mesh(scene):
    rug, asset = shape("plane"), bpy.data.collections.new("Asset")
    asset.objects.link(rug)
    link(None, instance_type="COLLECTION", instance_collection=asset, location=(0, 0, 5))
    assert features() == set()
    row = rug.modifiers.new("Row", "ARRAY")
    row.relative_offset_displace = (0.5, 0, 0)
    assert features() == {"overlapping_faces"}
    row.relative_offset_displace = (1, 0, 0)
    assert features() == set()
    shape("plane").scale = (9, 9, 9)
    assert features() == {"overlapping_faces"}
