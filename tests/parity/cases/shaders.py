"""The less common surface shaders and the nodes that trace rays, a cell for each setting."""

import bpy

from stage import ball, case, finish, floor, grid, lamp, material, monkey, node, shape, sky, surface

Scene = bpy.types.Scene
PRINCIPLED = "BsdfPrincipled"
ORANGE = (0.9, 0.5, 0.3, 1)


def gallery(scene: Scene, looks: list, make=ball, **values) -> None:
    """Lights a shape for each material by a patterned world, a sun and what a floor reflects."""
    for look, centre in zip(looks, grid(scene, len(looks)), strict=True):
        make(look, **({"location": centre, "scale": (0.9,) * 3} | values))
    floor().scale = (30, 30, 30)
    sky(scene, lambda world: node(world, "TexChecker", {"Scale": 2.0}), 0.6)
    lamp("SUN", 2.0, angle=0.5)


def offered(*cells: tuple[str, dict, dict]) -> list:
    """The materials among these whose nodes and inputs the running Blender has."""

    def is_offered(kind: str, inputs: dict) -> bool:
        if not hasattr(bpy.types, "ShaderNode" + kind):
            return False
        return set(inputs) <= {socket.name for socket in node(material(), kind).inputs}

    return [
        surface(kind, inputs, **mode) for kind, inputs, mode in cells if is_offered(kind, inputs)
    ]


@case("nodes")
def thin_films(scene: Scene) -> None:
    bases = [
        (PRINCIPLED, {"Base Color": (0, 0, 0, 1), "Roughness": 0.1, "IOR": 2.5}, {}),
        (PRINCIPLED, {"Base Color": ORANGE, "Specular Tint": (0.3, 1, 0.6, 1)}, {}),
        (PRINCIPLED, {"Transmission Weight": 1, "Roughness": 0, "IOR": 1.0}, {}),
        (PRINCIPLED, {"Transmission Weight": 1, "Roughness": 0.3}, {}),
        (PRINCIPLED, {"Metallic": 1, "Base Color": ORANGE, "Roughness": 0.3}, {}),
        ("BsdfGlass", {"Roughness": 0.2}, {}),
        ("BsdfMetallic", {"Base Color": (0.3, 0.4, 0.5, 1)}, {}),
        ("BsdfMetallic", {}, {"fresnel_type": "PHYSICAL_CONDUCTOR"}),
    ]
    films = [{"Thin Film Thickness": 280, "Thin Film IOR": 2.1}, {"Thin Film Thickness": 520}]
    cells = [(kind, inputs | film, mode) for film in films for kind, inputs, mode in bases]
    gallery(scene, offered(*cells))


@case("nodes")
def thin_walls_and_dispersion(scene: Scene) -> None:
    sheet = {"Thin Wall": True, "Transmission Weight": 1, "Base Color": ORANGE}
    leaf = {"Thin Wall": True, "Subsurface Weight": 0.8, "Base Color": (0.4, 0.9, 0.3, 1)}
    prism = {"Transmission Weight": 1, "Transmission Dispersion Abbe Number": 9}
    cells = [
        {},
        sheet | {"Roughness": 0},
        sheet | {"Roughness": 0.5, "IOR": 2},
        sheet | {"Roughness": 0, "Thin Film Thickness": 400, "Base Color": (1, 1, 1, 1)},
        sheet | {"Roughness": 0, "Transmission Weight": 0.6, "Coat Weight": 1, "Alpha": 0.8},
        leaf,
        leaf | {"Diffuse Roughness": 1, "Subsurface Anisotropy": 0.6},
        prism | {"Transmission Dispersion Scale": 1, "Roughness": 0},
        prism | {"Transmission Dispersion Scale": 0.5, "Roughness": 0.3},
    ]
    gallery(scene, offered(*[(PRINCIPLED, inputs, {}) for inputs in cells]))


@case("nodes")
def ray_portals(scene: Scene) -> None:
    def moved() -> bpy.types.Material:
        look = material()
        here = node(look, "NewGeometry").outputs["Position"]
        there = node(look, "VectorMath", {0: here, 1: (-2, 0, 3)})
        return finish(look, "BsdfRayPortal", {"Position": there})

    def mixed() -> bpy.types.Material:
        look = material()
        portal = node(look, "BsdfRayPortal", {"Direction": (0, 1, 0.2)})
        return finish(look, "MixShader", {1: portal, 2: node(look, "BsdfDiffuse")})

    counter = material()
    path = node(counter, "LightPath").outputs
    finish(counter, "BsdfDiffuse", {"Color": path.get("Portal Depth", ORANGE)})
    looks = [counter, moved(), mixed()]
    gallery(scene, [*looks, surface("BsdfRayPortal", {"Color": (0.5, 1, 0.7, 1)})])


@case("nodes")
def occlusion_and_bevels(scene: Scene) -> None:
    def occluded(inputs: dict, **mode: object) -> bpy.types.Material:
        look = material()
        return finish(
            look, "BsdfDiffuse", {"Color": node(look, "AmbientOcclusion", inputs, **mode)}
        )

    def bevelled(radius: float, samples: int, kind: str) -> bpy.types.Material:
        look = material()
        return finish(look, kind, {"Normal": node(look, "Bevel", {0: radius}, samples=samples)})

    def blocks(look: bpy.types.Material, **values: object) -> None:
        pair = shape("cube", look, **values)
        pair.modifiers.new("Pair", "ARRAY").relative_offset_displace = (0.3, 0.4, 0.3)

    looks = [
        occluded({"Color": ORANGE}),
        occluded({"Distance": 0.3}, samples=2),
        occluded({"Distance": 3}, only_local=True),
        occluded({"Distance": 0.5}, inside=True, only_local=True),
        occluded({"Distance": 0}, samples=4),
        bevelled(0.2, 4, "BsdfDiffuse"),
        bevelled(0.1, 2, "BsdfAnisotropic"),
        bevelled(0.6, 8, "BsdfAnisotropic"),
        bevelled(0.3, 4, "BsdfGlass"),
    ]
    gallery(scene, looks, blocks, scale=(0.45, 0.4, 0.5), rotation_euler=(0.7, 0.5, 0.2))


@case("nodes")
def vector_displacement_as_bump(scene: Scene) -> None:
    def displaced(space: str, midlevel: float) -> bpy.types.Material:
        look = material()
        noise = node(look, "TexNoise", {"Scale": 3, "Detail": 0}).outputs["Color"]
        inputs = {"Vector": noise, "Midlevel": midlevel, "Scale": 0.4}
        moved = node(look, "VectorDisplacement", inputs, space=space)
        node(look, "OutputMaterial", {"Surface": node(look, "BsdfDiffuse"), "Displacement": moved})
        return look

    looks = [displaced("TANGENT", 0), displaced("TANGENT", 0.5)]
    looks += [displaced("OBJECT", 0.5), displaced("WORLD", 0.2)]
    gallery(scene, looks, monkey, rotation_euler=(-1.2, 0.3, 0), scale=(0.75, 0.9, 0.9))


@case("nodes")
def bumps_from_behind(scene: Scene) -> None:
    sources = [("TexCoord", name) for name in ("Generated", "UV", "Object", "Camera", "Normal")]
    sources += [("NewGeometry", name) for name in ("Position", "Parametric", "Normal", "Incoming")]
    for (kind, output), centre in zip(sources, grid(scene, len(sources)), strict=True):
        look = material()
        place = {"Vector": node(look, kind).outputs[output], "Scale": 3, "Detail": 0}
        bump = node(look, "Bump", {"Height": node(look, "TexNoise", place), "Distance": 0.1})
        shown = node(look, "VectorMath", {0: bump, 1: (1, 1, 1)})
        finish(
            look, "Emission", {"Color": shown, "Strength": 0.4}
        ).cycles.emission_sampling = "NONE"
        ball(look, location=centre, scale=(0.9,) * 3).data.flip_normals()


@case("nodes")
def bumps_after_rough_bounces(scene: Scene) -> None:
    """The ceiling glows where its fine bumps slant, and only scattered rays see it."""
    look = material()
    place = {"Vector": node(look, "NewGeometry"), "Scale": 10, "Detail": 0}
    bump = node(look, "Bump", {"Height": node(look, "TexNoise", place), "Distance": 0.1})
    slant = node(look, "VectorMath", {0: bump, 1: (1, 1, 0)}, operation="MULTIPLY")
    slant = node(look, "VectorMath", {0: slant}, operation="LENGTH").outputs["Value"]
    finish(look, "Emission", {"Strength": slant}).cycles.emission_sampling = "NONE"
    shape("plane", look, location=(0, 0, 3), scale=(20,) * 3, visible_camera=False)
    looks = [surface("BsdfPrincipled", {"Metallic": 1.0, "Roughness": r}) for r in (0, 0.5)]
    looks += [surface("BsdfDiffuse"), surface("VolumeScatter", {"Anisotropy": -0.5})]
    for each, centre in zip(looks, grid(scene, len(looks)), strict=True):
        shape("cube", each, location=centre, scale=(0.9,) * 3)
