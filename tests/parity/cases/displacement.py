"""True displacement and adaptive subdivision."""

import bpy
from bpy.types import Scene

from props import variations
from stage import assign, ball, case, material, node, picture, shape, studio


def displacing(method: str, space: str = "Generated", vector: bool = False) -> bpy.types.Material:
    look = assign(material(), displacement_method=method)
    place = node(look, "TexCoord").outputs[space]
    if space == "UV":
        pattern = node(look, "TexImage", {"Vector": place}, image=picture("Non-Color"))
    else:
        pattern = node(look, "TexNoise", {"Vector": place, "Scale": 3, "Detail": 0}).outputs[
            "Color"
        ]
    if vector:
        moved = node(look, "VectorDisplacement", {"Vector": pattern, "Midlevel": 0.5, "Scale": 0.5})
    else:
        moved = node(look, "Displacement", {"Height": pattern, "Scale": 0.6})
    shader = node(look, "BsdfDiffuse", {"Color": pattern})
    node(look, "OutputMaterial", {"Surface": shader, "Displacement": moved})
    return look


def with_method(scene: Scene, method: str) -> None:
    studio(scene)
    size = {"scale": (0.5,) * 3}
    ball(displacing(method), location=(-1.2, 0, 1.7), **size)
    ball(displacing(method, "Object", vector=True), location=(0, 0, 1.7), **size)
    shape("ico_sphere", displacing(method, "Object"), location=(1.2, 0, 1.7), **size)
    shape("grid", displacing(method, "UV"), location=(-1.2, 0, 0.4), scale=(0.5, 0.7, 0.4))
    can = shape(
        "cylinder", displacing(method), smooth=True, location=(0, 0, 0.5), scale=(0.35,) * 3
    )
    can.data.set_sharp_from_angle(angle=0.8)
    half = ball(displacing(method), location=(1.2, 0, 0.6), **size)
    half.data.materials.append(displacing("BUMP"))
    for face in half.data.polygons:
        face.material_index = int(face.center.z < 0)


variations("scene", "displaced_meshes", with_method, {"true": "DISPLACEMENT", "both": "BOTH"})


def subdivide(obj: bpy.types.Object, kind: str) -> None:
    modifier = assign(obj.modifiers.new("Subdivision", "SUBSURF"), subdivision_type=kind)
    if hasattr(modifier, "use_adaptive_subdivision"):
        modifier.use_adaptive_subdivision = True
    else:
        bpy.context.scene.cycles.feature_set = "EXPERIMENTAL"
        obj.cycles.use_adaptive_subdivision = True


@case("scene")
def adaptive_subdivision(scene: Scene) -> None:
    studio(scene)
    size = {"smooth": True, "scale": (0.7,) * 3}
    subdivide(
        shape("cube", displacing("DISPLACEMENT", "Object"), location=(-0.9, 0, 1.5), **size),
        "CATMULL_CLARK",
    )
    subdivide(shape("cube", location=(0.9, 0, 1.5), **size), "CATMULL_CLARK")
    subdivide(
        shape("plane", displacing("DISPLACEMENT"), location=(0, -0.8, 0.3), smooth=True), "SIMPLE"
    )


@case("scene")
def adaptive_subdivision_of_flat_faces(scene: Scene) -> None:
    """Before Blender 4.5 they become smooth, and a face is diced however small it looks."""
    studio(scene)
    scene.cycles.dicing_rate = 200 if bpy.app.version < (4, 5) else 3
    look = displacing("DISPLACEMENT", "Object")
    subdivide(shape("cube", look, location=(0, 0.5, 1.6), scale=(0.9,) * 3), "CATMULL_CLARK")
    subdivide(shape("plane", look, location=(0, -0.8, 0.3), scale=(1.3,) * 3), "SIMPLE")


def displaced(scene: Scene, values: dict) -> None:
    studio(scene)
    look = assign(material(), **values)
    height = node(
        look,
        "Displacement",
        {"Height": node(look, "TexNoise", {"Scale": 3.0, "Detail": 0.0}), "Scale": 0.5},
    )
    node(look, "OutputMaterial", {"Surface": node(look, "BsdfDiffuse"), "Displacement": height})
    ball(look).modifiers.new("Smooth", "SUBSURF").render_levels = 3


variations("nodes", "displacement", displaced, {"bump": {"displacement_method": "BUMP"}})


variations("scene", "displacement", displaced, {"true": {"displacement_method": "DISPLACEMENT"}})
