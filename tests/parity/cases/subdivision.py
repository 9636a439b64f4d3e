"""Adaptive subdivision on the limit surface."""

import bpy
import numpy as np
from bpy.types import Material, Object, Scene

from displacement import displacing, subdivide
from props import animate, chain, textured, variations
from stage import assign, case, finish, link, material, matte, node, shape, studio, surface

SMALL = {"scale": (0.55,) * 3}
PLACES = [(x, 0, z) for z in (0.55, 1.8) for x in (-1.25, 0, 1.25)]


def metal() -> Material:
    return surface("BsdfAnisotropic", {"Color": (0.9, 0.7, 0.4, 1), "Roughness": 0.35})


def showing(kind: str, socket: str | int = 0, **properties: object) -> Material:
    look = material()
    return finish(look, "Emission", {"Color": node(look, kind, **properties).outputs[socket]})


def cage(kind: str, look: Material, place: int, smooth: bool = True, **options: object) -> Object:
    obj = shape(kind, look, smooth, location=PLACES[place], **SMALL)
    if kind in ("plane", "grid"):
        obj.rotation_euler.x = 1.2
    subdivide(obj, "CATMULL_CLARK")
    assign(obj.modifiers[-1], **options)
    return obj


def store(obj: Object, name: str, domain: str, share: float, value: float) -> None:
    """On some of the elements, by where they are, as Blender orders a new mesh's by chance."""
    mesh = obj.data
    places = np.array([vertex.co for vertex in mesh.vertices])
    if domain != "POINT":
        elements = mesh.edges if domain == "EDGE" else mesh.polygons
        places = np.array([places[list(each.vertices)].mean(axis=0) for each in elements])
    chosen = (places @ (7.31, 3.17, 5.93)) % 1 < share
    kind = "BOOLEAN" if name.startswith("sharp") else "FLOAT"
    values = chosen if kind == "BOOLEAN" else (chosen * value).astype(np.float32)
    mesh.attributes.new(name, kind, domain).data.foreach_set("value", values)


@case("subdivision")
def at_every_level(scene: Scene) -> None:
    """With poles, triangles, polygons and boundaries."""
    studio(scene)
    kinds = ("cube", "cylinder", "monkey", "cone", "ico_sphere", "plane")
    for place, (kind, levels) in enumerate(zip(kinds, (0, 1, 0, 1, 3, 2), strict=True)):
        cage(kind, metal(), place, render_levels=levels)


@case("subdivision")
def creases(scene: Scene) -> None:
    studio(scene)
    for place, crease in enumerate((0.15, 0.5, 1)):
        store(cage("cube", metal(), place), "crease_edge", "EDGE", 0.6, crease)
    store(cage("cube", metal(), 3), "crease_vert", "POINT", 0.5, 0.8)
    store(cage("cube", metal(), 4, use_creases=False), "crease_edge", "EDGE", 1, 1)
    store(cage("plane", metal(), 5), "crease_edge", "EDGE", 1, 0.3)


@case("subdivision")
def uv_maps_and_boundaries(scene: Scene) -> None:
    studio(scene)
    choices = bpy.types.SubsurfModifier.bl_rna.properties["uv_smooth"].enum_items
    for place, choice in enumerate(choices):
        boundary = "ALL" if place % 2 else "PRESERVE_CORNERS"
        look = textured()
        obj = cage("cube", look, place, uv_smooth=choice.identifier, boundary_smooth=boundary)
        opened = bpy.data.meshes.new("Opened")
        faces = [face.vertices[:] for face in obj.data.polygons if face.normal.y < 0.5]
        opened.from_pydata([vertex.co for vertex in obj.data.vertices], [], faces[1:])
        for loop, uv in zip(opened.loops, opened.uv_layers.new().uv, strict=True):
            x, y, z = opened.vertices[loop.vertex_index].co
            uv.vector = 0.5 + 0.3 * x + 0.2 * y * z, 0.5 + 0.3 * z + 0.2 * y
        opened.materials.append(look)
        obj.data = opened


@case("subdivision")
def attributes(scene: Scene) -> None:
    studio(scene)
    bent = cage("cube", showing("TexCoord", "Generated"), 0)
    assign(bent.modifiers.new("Twist", "SIMPLE_DEFORM"), angle=1.5)
    bent.modifiers.move(1, 0)
    # Here Cycles 5.3 gives another Pointiness in each render, which Kiln reports.
    derived = "Pointiness" if bpy.app.version < (5, 0) else "Random Per Island"
    cage("monkey", showing("NewGeometry", derived), 1)
    cage("cylinder", showing("Attribute", attribute_name="N"), 2)
    for place, domain in ((3, "POINT"), (4, "FACE")):
        store(cage("cone", showing("Attribute", attribute_name="a"), place), "a", domain, 0.5, 1)
    grouped = cage("cube", showing("Attribute", attribute_name="Group"), 5)
    grouped.vertex_groups.new().add([1, 4], 0.8, "REPLACE")


def coarse(scene: Scene, values: dict) -> None:
    """Each triangle shows."""
    studio(scene)
    scene.cycles.dicing_rate = 4
    look = displacing(values["method"], "Object") if "method" in values else matte(0.8, 0.8, 0.8)
    for first, kind in ((0, "CATMULL_CLARK"), (3, "SIMPLE")):
        cage("cube", look, first, smooth=False, subdivision_type=kind)
        store(cage("cube", look, first + 1, subdivision_type=kind), "sharp_face", "FACE", 0.5, 1)
        store(cage("cube", look, first + 2, subdivision_type=kind), "sharp_edge", "EDGE", 0.5, 1)
    if bpy.app.version < (4, 5):  # It cuts large faces into other triangles, as the report says.
        for obj in scene.objects:
            if any(each.subdivision_type == "SIMPLE" for each in obj.modifiers):
                obj.cycles.dicing_rate = 0.5


variations(
    "subdivision",
    "flat_and_sharp",
    coarse,
    {"plain": {}, "displaced": {"method": "DISPLACEMENT"}, "bumped": {"method": "BOTH"}},
)


@case("subdivision")
def ground_to_the_horizon(scene: Scene) -> None:
    studio(scene)
    look = assign(material(), displacement_method="DISPLACEMENT")
    place = node(look, "NewGeometry").outputs["Position"]
    hills = node(look, "TexNoise", {"Vector": place, "Scale": 1.2, "Detail": 3})
    moved = node(look, "Displacement", {"Height": hills, "Scale": 0.8}, space="WORLD")
    node(look, "OutputMaterial", {"Surface": node(look, "BsdfDiffuse"), "Displacement": moved})
    subdivide(shape("plane", look, True, location=(0, 0, 0.4), scale=(40, 40, 1)), "SIMPLE")


@case("subdivision")
def in_motion(scene: Scene) -> None:
    studio(scene)
    scene.render.use_motion_blur = True
    keyed = cage("cube", metal(), 0)
    keyed.shape_key_add()
    key = keyed.shape_key_add()
    key.data[1].co.z += 6
    animate(key, "value", 0, 1)
    turning = cage("cube", metal(), 2, subdivision_type="SIMPLE")
    animate(turning.modifiers.new("Twist", "SIMPLE_DEFORM"), "angle", -3, 5)
    turning.modifiers.move(1, 0)


@case("subdivision")
def of_copies_text_and_nodes(scene: Scene) -> None:
    studio(scene)
    copied = bpy.data.collections.new("Copied")
    copied.objects.link(cage("cube", metal(), 0))
    link(None, instance_type="COLLECTION", instance_collection=copied, location=(1.25, 0, 0))
    text = assign(bpy.data.curves.new("Text", "FONT"), body="K", extrude=0.1, resolution_u=2)
    subdivide(link(text, location=(0.8, 0, 0.2), rotation_euler=(1.5, 0, 0)), "CATMULL_CLARK")
    for place, step in ((3, "Triangulate"), (4, "GeometryToInstance")):
        obj = cage("cube", metal(), place)
        chain(obj, metal(), (step, {}))
        obj.modifiers.move(1, 0)
