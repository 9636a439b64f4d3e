"""Images that both engines read through the .tx files of the texture cache."""

from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Image, Material, Scene

from props import variations
from stage import (
    assign,
    ball,
    case,
    finish,
    floor,
    lamp,
    material,
    matte,
    monkey,
    node,
    shape,
    sky,
    surface,
)

SIZE = 512


def write_checker(name: str, floats: bool = False, tint: tuple = (1, 0.6, 0.2)) -> str:
    """Too fine to be resolved from afar, and without symmetry."""
    y, x = np.mgrid[:SIZE, :SIZE]
    checks = (x // 3 + y // 5) % 2
    channels = [
        checks * tint[0],
        checks * tint[1] * x / SIZE,
        1 - checks * tint[2],
        (y // 7) % 2 * 0.9 + 0.1,
    ]
    image = bpy.data.images.new("Checker", SIZE, SIZE, alpha=True, float_buffer=floats)
    image.file_format = "OPEN_EXR" if floats else "PNG"
    image.pixels.foreach_set(np.stack(channels, -1).astype(np.float32).ravel())
    image.save(filepath=(path := str(Path(name).resolve())))
    bpy.data.images.remove(image)
    return path


def checker(name: str, floats: bool = False) -> Image:
    return bpy.data.images.load(write_checker(f"{name}.{'exr' if floats else 'png'}", floats))


def cached(build: Callable[[Scene], None]) -> Callable[[Scene], None]:
    def with_files(scene: Scene, *values: dict) -> None:
        build(scene, *values)
        bpy.ops.render.generate_texture_cache()

    with_files.__name__ = build.__name__
    return with_files


def mipmapped(build: Callable[[Scene], None]) -> None:
    case("mipmaps")(cached(build))


def ground(look: Material) -> None:
    shape("plane", look, location=(0, 0, 0), scale=(6, 6, 6))


def glowing(image: Image, vector: Callable | None = None, **options: object) -> Material:
    look = material()
    inputs = {"Vector": vector(look)} if vector else {}
    return finish(
        look, "Emission", {"Color": node(look, "TexImage", inputs, image=image, **options)}
    )


def scaled(look: Material) -> bpy.types.Node:
    inputs = {
        "Vector": node(look, "TexCoord").outputs["Object"],
        "Scale": (2, 0.7, 1),
        "Rotation": (0, 0, 0.5),
    }
    return node(look, "Mapping", inputs)


def through_math(look: Material) -> bpy.types.Node:
    """Cycles takes no derivatives through a Math node."""
    parts = node(look, "SeparateXYZ", {0: node(look, "TexCoord").outputs["UV"]}).outputs
    return node(look, "CombineXYZ", {0: node(look, "Math", {0: parts[0], 1: 0.25}), 1: parts[1]})


def plain(scene: Scene, values: dict) -> None:
    options = dict(values)
    image = checker(
        f"plain_{'_'.join(map(str, options.pop('name')))}", options.pop("floats", False)
    )
    assign(image, alpha_mode=options.pop("alpha", "STRAIGHT"))
    assign(image.colorspace_settings, **options.pop("space", {}))
    look = glowing(image, **options)
    ground(look)
    monkey(look)


TABLE = {
    "linear": {},
    "closest": {"interpolation": "Closest"},
    "cubic": {"interpolation": "Cubic"},
    "half_floats": {"floats": True},
    "as_data": {"space": {"name": "Non-Color"}, "alpha": "CHANNEL_PACKED"},
    "in_another_space": {"space": {"name": "Display P3"}},
    "clipped": {"vector": scaled, "extension": "CLIP"},
    "mirrored": {"vector": scaled, "extension": "MIRROR"},
    "through_math": {"vector": through_math},
    "on_a_box": {"vector": scaled, "projection": "BOX", "projection_blend": 0.4},
    "on_a_sphere": {"vector": scaled, "projection": "SPHERE"},
}
variations(
    "mipmaps",
    "image",
    cached(plain),
    {name: {"name": [name], **row} for name, row in TABLE.items()},
)


@mipmapped
def udim_tiles(scene: Scene) -> None:
    for number, tint in ((1001, (1, 1, 1)), (1002, (0.2, 1, 0.5)), (1011, (0.6, 0, 1))):
        path = write_checker(f"tiles.{number}.png", tint=tint)
    image = assign(bpy.data.images.load(path.replace("1011", "1001")), source="TILED")
    image.reload()
    ground(
        glowing(
            image,
            lambda look: node(
                look, "VectorMath", {0: node(look, "UVMap"), 1: (2, 2, 2)}, operation="MULTIPLY"
            ),
        )
    )


@mipmapped
def environment(scene: Scene) -> None:
    sky(scene, lambda world: node(world, "TexEnvironment", image=checker("environment")))
    ball(surface("BsdfAnisotropic", {"Roughness": 0}), location=(-1.1, 0, 1))
    ball(matte(0.8, 0.8, 0.8), location=(1.1, 0, 1))


def mirrors(name: str) -> None:
    ground(glowing(checker(name)))
    for x, roughness in ((-1.5, 0), (0, 0.3), (1.5, 1)):
        ball(
            surface("BsdfAnisotropic", {"Roughness": roughness}),
            location=(x, 0, 0.8),
            scale=(0.7,) * 3,
        )


@mipmapped
def after_bounces(scene: Scene) -> None:
    mirrors("bounces")


@mipmapped
def after_bounces_without_filter_glossy(scene: Scene) -> None:
    mirrors("unfiltered")
    scene.cycles.blur_glossy = 0


@mipmapped
def bump(scene: Scene) -> None:
    lamp("SUN", 3)
    look = material()
    bumped = node(
        look, "Bump", {"Height": node(look, "TexImage", image=checker("bump")), "Distance": 0.02}
    )
    ground(finish(look, "BsdfDiffuse", {"Normal": bumped}))


@mipmapped
def shadows_of_alpha(scene: Scene) -> None:
    floor()
    lamp("POINT", 400, shadow_soft_size=0.05)
    look = material()
    texture = node(look, "TexImage", image=checker("alpha")).outputs
    finish(look, "BsdfPrincipled", {"Base Color": texture["Color"], "Alpha": texture["Alpha"]})
    shape("plane", look, scale=(1.5,) * 3, rotation_euler=(0.4, 0, 0))


@mipmapped
def displacement(scene: Scene) -> None:
    lamp("SUN", 3)
    look = assign(material(), displacement_method="DISPLACEMENT")
    lift = node(
        look,
        "Displacement",
        {"Height": node(look, "TexImage", image=checker("lift")), "Scale": 0.3},
    )
    node(look, "OutputMaterial", {"Surface": node(look, "BsdfDiffuse"), "Displacement": lift})
    shape("grid", look, scale=(2, 2, 2))


@mipmapped
def simplified(scene: Scene) -> None:
    ground(glowing(checker("simplified")))
    scene.render.use_simplify, scene.cycles.texture_resolution_render = True, 0.125


@mipmapped
def switched_off(scene: Scene) -> None:
    ground(glowing(checker("off")))
    bpy.ops.render.generate_texture_cache()
    scene.render.use_texture_cache = False
