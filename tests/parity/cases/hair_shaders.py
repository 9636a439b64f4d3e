"""The hair shaders in their modes, on strands wider than a pixel and on meshes."""

import bpy
from bpy.types import Scene

from props import variations
from shaders import ORANGE, gallery, offered
from stage import case, studio
from strands import tuft


def looks() -> list[bpy.types.Material]:
    chiang, huang = {"model": "CHIANG"}, {"model": "HUANG"}
    pigment, color = {"parametrization": "MELANIN"}, {"parametrization": "COLOR"}
    varied = {"Melanin": 0.3, "Random Color": 0.8, "Random Roughness": 0.5}
    return offered(
        ("BsdfHair", {"Color": ORANGE, "RoughnessU": 0.2, "Offset": 0.2}, {}),
        ("BsdfHair", {"RoughnessV": 0.4}, {"component": "Transmission"}),
        ("BsdfHairPrincipled", {"Color": ORANGE}, chiang | color),
        ("BsdfHairPrincipled", varied | {"Coat": 0.5, "Offset": 0.1}, chiang | pigment),
        ("BsdfHairPrincipled", {"Roughness": 0.7}, chiang | {"parametrization": "ABSORPTION"}),
        ("BsdfHairPrincipled", {"Color": ORANGE, "Aspect Ratio": 1}, huang | color),
        ("BsdfHairPrincipled", varied | {"Aspect Ratio": 0.4}, huang | pigment),
        ("BsdfHairPrincipled", {"Melanin": 0.1, "Transmission": 0}, huang | pigment),
        ("BsdfHairPrincipled", {"Roughness": 0.7, "Offset": 0.15}, huang | color),
    )


def on_strands(scene: Scene, shape: str) -> None:
    studio(scene)
    scene.cycles_curves.shape = shape
    for i, look in enumerate(looks()):
        tuft(look, (i % 3 * 1.2 - 1.2, 0, i // 3 * 0.9 - 0.3))


variations("hair", "shaders_on", on_strands, {"ribbons": "RIBBONS", "round_curves": "THICK"})


@case("hair")
def shaders_on_meshes(scene: Scene) -> None:
    gallery(scene, looks())
