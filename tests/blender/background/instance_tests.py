"""Instances that are gathered or read in bulk are those that Blender lists one by one."""

import tempfile

import bpy
import numpy as np
from inside import BLUE, GREEN, RED, Skip, addon, assert_colour, glow_from, render, replaced, tile

from props import animate, geometry_nodes
from stage import assign, lamp, link

COUNT = 600
flat_instances = addon("sync.flat_instances")


def exported_objects():
    """With whether any was read in bulk."""
    items, in_bulk, scene_type = {}, [], addon("sync.finite").ForgivingScene
    send, sync = scene_type.set_object, addon("sync.scene")
    gather = sync.gather

    def noting_item(scene, item_id, item):
        items[item_id] = item
        send(scene, item_id, item)

    def noting_bulk(*arguments):
        found = gather(*arguments)
        in_bulk.extend(it.instances.points is not None for it in found.values() if it.instances)
        return found

    with replaced(scene_type, "set_object", noting_item), replaced(sync, "gather", noting_bulk):
        bpy.ops.render.render()
    return list(items.values()), any(in_bulk)


def by_instance(item):
    transforms = np.frombuffer(item.transforms, np.float32).reshape(-1, 12)
    values = [np.frombuffer(each.values, np.float32).reshape(-1, 4) for each in item.attributes]
    columns = [np.broadcast_to(each, (len(transforms), 4)) for each in values]
    return (
        item.name,
        item.random_ids,
        item.motion_transforms,
        np.hstack([transforms, *columns]).tolist(),
    )


def assert_read_as_listed(in_bulk):
    found, was_in_bulk = exported_objects()
    with replaced(flat_instances, "MIN_INSTANCES", 10 * COUNT):
        listed, _ = exported_objects()
    assert sum(len(item.transforms) for item in listed) >= 48 * (COUNT - 1)
    assert list(map(by_instance, found)) == list(map(by_instance, listed))
    assert was_in_bulk == in_bulk


def tinted():
    return glow_from("Attribute", attribute_type="INSTANCER", attribute_name="tint")


def collection_of(*objects):
    collection = bpy.data.collections.new("Asset")
    for obj in objects:
        collection.objects.link(obj)
        bpy.context.scene.collection.objects.unlink(obj)
    return collection


def copy_of(collection, x=0, y=0):
    return link(
        None, instance_type="COLLECTION", instance_collection=collection, location=(x, y, 0)
    )


def scatter(source, picks=True):
    """Turned instances of an object's geometry or a collection's objects, on tinted points."""
    if not addon("behaviours").blender_has("InstanceAttributesInPython"):
        raise Skip("this Blender hides geometry-nodes instances from Python")
    random, points = np.random.default_rng(1), bpy.data.meshes.new("Points")
    points.from_pydata(random.uniform(-4, 4, (COUNT, 3)).tolist(), [], [])
    tints = points.attributes.new("tint", "FLOAT_COLOR", "POINT")
    tints.data.foreach_set("color", random.random(4 * COUNT))
    obj = link(points, name="Scatter")
    tree, start, end = geometry_nodes(obj)
    is_object = isinstance(source, bpy.types.Object)
    kinds = ("ObjectInfo" if is_object else "CollectionInfo", "InstanceOnPoints", "InputPosition")
    info, copies, position = (tree.nodes.new(f"GeometryNode{kind}") for kind in kinds)
    info.inputs[0].default_value = source
    if not is_object:
        info.inputs["Separate Children"].default_value = picks
        copies.inputs["Pick Instance"].default_value = picks
    tree.links.new(start, copies.inputs["Points"])
    tree.links.new(info.outputs["Geometry" if is_object else 0], copies.inputs["Instance"])
    tree.links.new(position.outputs[0], copies.inputs["Rotation"])
    tree.links.new(copies.outputs[0], end)
    return obj


def test_a_render_with_checkpoints_keeps_the_objects_that_older_checkpoints_know(scene):
    asset = collection_of(tile(tinted()))
    for x in range(3):
        copy_of(asset, x)
    assert [len(item.transforms) for item in exported_objects()[0]] == [3 * 48]
    with tempfile.TemporaryDirectory() as folder:
        assign(scene.kiln, use_checkpoints=True, checkpoint_folder=folder)
        assert [len(item.transforms) for item in exported_objects()[0]] == [48] * 3


def test_scattered_geometry_is_read_in_bulk(scene):
    obj = scatter(tile(tinted()))
    assert_read_as_listed(in_bulk=True)
    assign(obj, location=(0.3, -1.7, 0.1), rotation_euler=(0.4, 1.1, 2.3), scale=(0.7, -1.3, 2.1))
    assert_read_as_listed(in_bulk=True)
    obj.data.attributes.remove(obj.data.attributes["tint"])
    obj["tint"] = (0.1, 0.2, 0.3)
    assert_read_as_listed(in_bulk=True)


def test_picked_objects_and_lamps_are_read_in_bulk(scene):
    scatter(collection_of(tile(tinted()), tile(tinted(), 1), lamp("POINT", 1)))
    assert_read_as_listed(in_bulk=True)


def test_points_that_place_several_objects_are_read_one_by_one(scene):
    scatter(collection_of(tile(tinted()), tile(tinted(), 1)), picks=False)
    assert_read_as_listed(in_bulk=False)


def swaying_scatter(scene, source):
    """Its points move unlike each other."""
    obj = scatter(source)
    scene.render.use_motion_blur = True
    obj.shape_key_add()
    key = obj.shape_key_add()
    key.data.foreach_set("co", np.random.default_rng(2).uniform(-4, 4, 3 * COUNT))
    animate(key, "value", 0, 1)
    return obj


def instances_read_for_motion():
    motion, read = addon("sync.motion"), []
    identity = motion._identity

    def noting(instance):
        read.append(instance.is_instance)
        return identity(instance)

    with replaced(motion, "_identity", noting):
        items, _ = exported_objects()
    assert any(item.motion_transforms for item in items)
    return sum(read)


def with_changing_points(obj, kind, socket):
    """Gives the node an index that changes from the middle of the shutter's time on."""
    tree = obj.modifiers[0].node_group
    copies = next(it for it in tree.nodes if it.bl_idname == "GeometryNodeInstanceOnPoints")
    index, time = (tree.nodes.new(f"GeometryNodeInput{it}") for it in ("Index", "SceneTime"))
    late = assign(tree.nodes.new("ShaderNodeMath"), operation="GREATER_THAN")
    late.inputs[1].default_value = bpy.context.scene.frame_current + 0.01
    shifted = assign(tree.nodes.new("ShaderNodeMath"), operation="SUBTRACT")
    tree.links.new(time.outputs["Frame"], late.inputs[0])
    tree.links.new(index.outputs[0], shifted.inputs[0])
    tree.links.new(late.outputs[0], shifted.inputs[1])
    node = copies
    if kind:
        node = tree.nodes.new(kind)
        tree.links.new(copies.inputs["Points"].links[0].from_socket, node.inputs[0])
        tree.links.new(node.outputs[0], copies.inputs["Points"])
    tree.links.new(shifted.outputs[0], node.inputs[socket])


def test_the_motion_of_a_scatter_is_read_in_bulk(scene):
    obj = swaying_scatter(scene, collection_of(tile(RED), tile(GREEN, 1), lamp("POINT", 1)))
    animate(obj, "location", (-1, 0, 0), (1, 0, 0))
    animate(tile(BLUE), "location", (-1, 0, 0), (1, 0, 0))
    assert_read_as_listed(in_bulk=True)
    assert instances_read_for_motion() == 0


def test_scattered_geometry_deforms(scene):
    part = tile(RED)
    part.shape_key_add()
    key = part.shape_key_add()
    key.data[0].co.z = 1
    animate(key, "value", 0, 1)
    swaying_scatter(scene, part)
    part.hide_render = True
    scene_type, meshes = addon("sync.finite").ForgivingScene, []
    send = scene_type.set_mesh

    def noting(scene, mesh_id, mesh):
        meshes.append(mesh)
        send(scene, mesh_id, mesh)

    with replaced(scene_type, "set_mesh", noting):
        assert instances_read_for_motion() == 0
    (steps,) = (mesh.motion_positions for mesh in meshes if len(mesh.motion_positions))
    heights = steps.reshape(3, -1, 3)[:, 0, 2]
    assert heights[0] < heights[1] < heights[2]


def assert_followed_one_by_one(scene, kind, socket):
    obj = swaying_scatter(scene, collection_of(tile(RED), tile(GREEN, 1)))
    with_changing_points(obj, kind, socket)
    assert_read_as_listed(in_bulk=True)
    assert instances_read_for_motion() >= COUNT - 2


def test_scattered_instances_keep_their_motion_when_their_ids_change(scene):
    assert_followed_one_by_one(scene, "GeometryNodeSetID", "ID")


def test_scattered_instances_keep_their_motion_when_they_pick_other_objects(scene):
    assert_followed_one_by_one(scene, None, "Instance Index")


def test_scattered_instances_keep_their_motion_when_one_dies(scene):
    assert_followed_one_by_one(scene, None, "Selection")


def test_a_wrong_prediction_of_motion_is_noticed(scene):
    obj = swaying_scatter(scene, collection_of(tile(RED), tile(GREEN, 1)))
    with_changing_points(obj, "GeometryNodeSetID", "ID")
    with replaced(addon("sync.scatters").Scatter, "has_points_of", lambda *_: True):
        assert_read_as_listed(in_bulk=True)
        assert instances_read_for_motion() >= COUNT


def test_steps_of_paths_find_their_points(scene):
    places = addon("sync.node_instances")._places
    assert places(np.array([0, 0, 2, 3, 3]), None, 4).tolist() == [0, 0, 2, 3, 3]
    # Blender has replaced the repeats of 7 by random numbers.
    steps, ids = np.array([9, 7, 7, -511, 88, 88, 3]), np.array([[9], [7], [7], [7], [3]])
    assert places(steps, ids, 5).tolist() == [0, 1, 1, 2, 3, 3, 4]


def test_each_object_that_a_point_places_has_its_attribute(scene):
    obj = scatter(collection_of(tile(tinted()), tile(tinted(), 1)), picks=False)
    tints = np.float32([each.color[:] for each in obj.data.attributes["tint"].data])
    found = [each.values for item in exported_objects()[0] for each in item.attributes]
    assert found == [tints.tobytes()] * 2


def test_a_wrong_prediction_is_noticed(scene):
    scatter(collection_of(tile(tinted()), tile(tinted(), 1)), picks=False)
    with replaced(flat_instances, "_is_one_geometry", lambda _: True):
        assert_read_as_listed(in_bulk=False)


def test_a_point_that_is_not_finite_leaves_the_others_in_place(scene):
    scatter(tile(RED)).data.vertices[7].co.x = float("nan")
    items, in_bulk = exported_objects()
    assert not in_bulk
    assert max(len(item.transforms) for item in items) >= 48 * (COUNT - 1)


def test_like_instancers_share_an_object(scene):
    asset = collection_of(tile(glow_from("ObjectInfo", "Color")))
    copies = [assign(copy_of(asset, x), color=(*RED, 1)) for x in (-3, 0, 3)]
    assert [len(item.transforms) // 48 for item in exported_objects()[0]] == [3]
    copies[1].color = (*GREEN, 1)
    assert [len(item.transforms) // 48 for item in exported_objects()[0]] == [2, 1]
    copies[2].visible_camera = False
    pixels = render()
    for x, colour in ((-3, RED), (0, GREEN), (3, (0, 0, 0))):
        assert_colour(pixels, colour, x)


def test_like_instancers_keep_their_own_properties(scene):
    part = tile(tinted())
    part["tint"] = [float(x) for x in BLUE]
    asset = collection_of(part)
    first, _, last = (copy_of(asset, x) for x in (-3, 0, 3))
    first["tint"], last["tint"] = [float(x) for x in RED], [float(x) for x in GREEN]
    pixels = render()
    for x, colour in ((-3, RED), (0, BLUE), (3, GREEN)):
        assert_colour(pixels, colour, x)


def test_like_instancers_keep_their_own_motion(scene):
    asset = collection_of(tile(RED))
    scene.render.use_motion_blur = True
    copies = [copy_of(asset) for _ in range(3)]
    for obj in copies[1:]:
        animate(obj, "location", (-1, 0, 0), (1, 0, 0))
    copies[2].cycles.use_motion_blur = False
    shared, sharp = exported_objects()[0]
    steps = np.frombuffer(shared.motion_transforms, np.float32).reshape(3, 2, 12)
    assert (steps[0] != steps[2]).any(axis=1).tolist() == [False, True]
    assert sharp.motion_transforms is None


def warnings():
    bpy.ops.render.render()
    return "".join(addon("render.outcome").latest.warnings)


def test_overlaps_are_found_among_more_copies_than_are_searched(scene):
    first = tile(RED)
    second = link(first.data, location=(3, 0, 0))
    asset = collection_of(first, second)
    for i in range(COUNT):
        copy_of(asset, 0, 3 * i)
    assert not warnings()
    second.location.x = 0.5
    assert "overlap" in warnings()


def test_a_lamp_that_one_instancer_flattens_is_named(scene):
    asset = collection_of(lamp("SUN", 1))
    _, second = copy_of(asset), copy_of(asset)
    assert not warnings()
    second.scale = (0, 0, 0)
    assert "scale of zero" in warnings()
