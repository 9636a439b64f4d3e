"""Geometry of every kind, and what can be done to an object."""

import bpy

from node_builder import built_by_nodes
from props import animate
from splats import splats
from stage import assign, link, shape
from strands import tuft

from .recipe import part


def _primitive(name, kind, smooth):
    def make(_rng, look):
        return shape(kind, look, smooth)

    make.__name__ = name
    part("shape")(make)


_primitive("cube", "cube", False)
_primitive("ball", "ico_sphere", True)
_primitive("monkey", "monkey", True)
_primitive("facets", "ico_sphere", False)
_primitive("sheet", "grid", True)


@part("shape")
def can(_rng, look):
    obj = shape("cylinder", look, smooth=True)
    obj.data.set_sharp_from_angle(angle=0.6)
    return obj


@part("shape")
def text(_rng, look):
    letters = assign(bpy.data.curves.new("Text", "FONT"), body="K", size=3, extrude=0.3)
    letters.materials.append(look)
    return link(assign(letters, align_x="CENTER", align_y="CENTER"))


@part("shape")
def blob(_rng, look):
    balls = assign(bpy.data.metaballs.new("Blob"), render_resolution=0.3, resolution=0.3)
    balls.elements.new().radius = 1.8
    balls.materials.append(look)
    return assign(link(balls), name=f"Blob{len(bpy.data.metaballs)}")


@part("shape")
def curves(_rng, look):
    obj = tuft(look, (0, 0, 0), strands=30)
    radii = obj.data.attributes["radius"].data
    radii.foreach_set("value", [2 * each.value for each in radii])
    return obj


@part("shape")
def fur(rng, look):
    obj = shape("ico_sphere", look, smooth=True)
    hair = obj.modifiers.new("Hair", "PARTICLE_SYSTEM").particle_system.settings
    assign(hair, type="HAIR", count=80, hair_length=0.6, radius_scale=0.12)
    obj.show_instancer_for_render = rng.random() < 0.5
    return obj


@part("shape")
def points(_rng, look):
    def build(add, mesh):
        return add("MeshToPoints", {0: mesh, "Radius": 0.22})

    return built_by_nodes(shape("ico_sphere", look), look, build)


@part("shape")
def instances(rng, look):
    def build(add, mesh):
        inputs = {
            0: add("MeshCube"),
            "Instance": mesh,
            "Scale": (0.3, 0.3, rng.choice([0.3, -0.4])),
        }
        return add("InstanceOnPoints", inputs | {"Rotation": (0.3, 0.2, 0.5)})

    return built_by_nodes(shape("monkey", look, smooth=True), None, build)


@part("shape")
def voxels(rng, look):
    look.cycles.volume_interpolation = rng.choice(["LINEAR", "CUBIC"])

    def build(add, mesh):
        return add("MeshToVolume", {0: mesh, "Density": 3.0, "Voxel Amount": 16})

    return built_by_nodes(shape("ico_sphere", look), look, build)


@part("shape", bpy.app.version >= (5, 3))
def gaussians(rng, look):
    return splats(rng.choice([look, None]), count=30, terms=rng.choice([0, 3, 15]))


def _modifier(name, *steps):
    def add(_rng, obj):
        for kind, values in steps if obj.type == "MESH" and not obj.modifiers else ():
            assign(obj.modifiers.new(kind, kind), **values)

    add.__name__ = name
    return part("modifier")(add)


_modifier("bevel", ("BEVEL", {"width": 0.15}), ("WEIGHTED_NORMAL", {}))
_modifier("shell", ("SOLIDIFY", {"thickness": 0.1}))
_modifier("twist", ("SIMPLE_DEFORM", {"angle": 1.0}))
_modifier("split", ("EDGE_SPLIT", {}))
_modifier("row", ("ARRAY", {"relative_offset_displace": (0.1, 0.2, 1.1)}))
_subdivide = _modifier("subdivided", ("SUBSURF", {"levels": 2}))


@part("modifier")
def adaptive(rng, obj):
    _subdivide(rng, obj)
    if not (modifier := obj.modifiers.get("SUBSURF")):
        return
    if hasattr(modifier, "use_adaptive_subdivision"):
        modifier.use_adaptive_subdivision = True
    else:
        bpy.context.scene.cycles.feature_set = "EXPERIMENTAL"
        obj.cycles.use_adaptive_subdivision = True
    creases = obj.data.attributes.new("crease_edge", "FLOAT", "EDGE").data
    share = rng.choice([0, 0.3, 1])
    drawn = [rng.random() for _ in creases]
    creases.foreach_set("value", [(each < share) * min(0.3 + 2 * each, 1) for each in drawn])
    modifier.render_levels = int(drawn[0] * 3) if drawn else 2


@part("trait")
def stretched(rng, obj):
    obj.scale = [part * rng.uniform(0.5, 1.4) for part in obj.scale]


@part("trait")
def mirrored(rng, obj):
    obj.scale[rng.randrange(3)] *= -1


@part("trait")
def turned(rng, obj):
    obj.rotation_euler = [rng.uniform(-2, 2) for _ in range(3)]


@part("trait")
def twin(rng, obj):
    copy = obj.copy()
    copy.animation_data_clear()  # Or the two would be in the same place.
    copy.location.y += rng.uniform(2, 2.6)
    bpy.context.scene.collection.objects.link(copy)


@part("trait")
def instanced(rng, obj):
    collection = bpy.data.collections.new("Asset")
    collection.objects.link(obj)
    link(
        None,
        instance_type="COLLECTION",
        instance_collection=collection,
        location=(0.4, rng.uniform(2, 2.6), 0.3),
    )


@part("trait")
def unseen(rng, obj):
    rays = ["camera", "diffuse", "glossy", "transmission", "shadow", "volume_scatter"]
    setattr(obj, f"visible_{rng.choice(rays)}", False)


@part("trait")
def held_out(_rng, obj):
    obj.is_holdout = True


@part("trait")
def catcher(_rng, obj):
    obj.is_shadow_catcher = True


@part("trait")
def moving(rng, obj):
    path = rng.choice(["location", "rotation_euler", "scale"])
    now = getattr(obj, path)[:]
    animate(obj, path, now, [part + rng.uniform(0.2, 1) * (1 if part >= 0 else -1) for part in now])
    bpy.context.scene.render.use_motion_blur = True


@part("trait")
def deforming(rng, obj):
    if obj.type == "MESH" and not obj.modifiers:
        animate(obj.modifiers.new("Bend", "SIMPLE_DEFORM"), "angle", 0, rng.uniform(1, 4))
        bpy.context.scene.render.use_motion_blur = True


@part("trait")
def flowing(rng, obj):
    if obj.type in {"MESH", "CURVES"} and "velocity" not in obj.data.attributes:
        spin, places = rng.uniform(10, 30), obj.data.attributes["position"].data
        values = [
            part for each in places for part in (-each.vector.y * spin, each.vector.x * spin, 5)
        ]
        obj.data.attributes.new("velocity", "FLOAT_VECTOR", "POINT").data.foreach_set(
            "vector", values
        )
        bpy.context.scene.render.use_motion_blur = True


@part("trait")
def caustic_caster(_rng, obj):
    obj.cycles.is_caustics_caster = True
    for other in bpy.context.scene.objects:
        other.cycles.is_caustics_receiver = not other.cycles.is_caustics_caster
