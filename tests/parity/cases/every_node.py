"""One scene per shader node of the running Blender, with a cell for each mode and output."""

from functools import partial

import bpy

from stage import (
    CASES,
    ball,
    finish,
    floor,
    grid,
    lamp,
    material,
    monkey,
    node,
    picture,
    shape,
    sky,
)

# No result of their own, nothing Cycles renders, or covered by a hand-made case.
LEFT_OUT = (
    "Group",
    "CustomGroup",
    "Script",
    "Output",
    "ShaderToRGB",
    "Eevee",
    "UVAlongStroke",
    "Tree",
    "Background",
    "Volume",
    "BsdfHair",
    "HairInfo",
    "PointInfo",
    "ParticleInfo",
    "TexPointDensity",
    "TexIES",
    "MixShader",
    "AddShader",
    "Displacement",
    "VectorDisplacement",
    "Squeeze",
    "BsdfRayPortal",
)
NEED_A_SOLID = (
    "AmbientOcclusion",
    "Bevel",
    "Bump",
    "CameraData",
    "Fresnel",
    "LayerWeight",
    "NewGeometry",
    "NormalMap",
    "Tangent",
    "TexCoord",
    "VectorTransform",
    "Wireframe",
    "ObjectInfo",
    "LightPath",
    "Raycast",
)
MAX_CELLS = 49


def modes(kind: str) -> list[dict]:
    """The defaults, then each other value of each menu or switch, one at a time."""
    probe, inherited = node(material(), kind), bpy.types.ShaderNode.bl_rna.properties
    found: list[dict] = [{}]
    for prop in probe.bl_rna.properties:
        if prop.identifier in inherited or prop.is_readonly:
            continue
        default = getattr(probe, prop.identifier)
        values = [item.identifier for item in prop.enum_items] if prop.type == "ENUM" else []
        values += [True, False] if prop.type == "BOOLEAN" else []
        for value in values:
            try:
                setattr(probe, prop.identifier, value)
            except TypeError:  # A menu lists values that shader trees don't offer.
                continue
            if value != default:
                found.append({prop.identifier: value})
        if values:
            setattr(probe, prop.identifier, default)
    return found


def feed(look: bpy.types.Material, tested: bpy.types.Node) -> None:
    """Drives the first three inputs with gradients, so that a cell shows a range of values."""
    uv = node(look, "TexCoord").outputs["UV"]
    parts = node(look, "SeparateXYZ", {0: uv}).outputs
    sockets = [s for s in tested.inputs if s.enabled and s.name not in ("Normal", "Weight")]
    for i, socket in enumerate(sockets[:3]):
        if socket.type == "VALUE":
            low, span = {"Temperature": (900, 9000), "Wavelength": (380, 380)}.get(
                socket.name, (-0.4, 1.9)
            )
            source = node(
                look, "Math", {0: parts[i % 2], 1: span, 2: low}, operation="MULTIPLY_ADD"
            )
        elif socket.type in ("VECTOR", "RGBA"):
            source = node(
                look, "CombineXYZ", {i: parts[0], (i + 1) % 3: parts[1], (i + 2) % 3: 0.35}
            )
        else:
            continue
        look.node_tree.links.new(source.outputs[0], socket)


def value_cell(kind: str, mode: dict, output: int) -> bpy.types.Material:
    look = material()
    tested = node(look, kind, **mode)
    if hasattr(tested, "image"):
        tested.image = picture()
        moved = {0: node(look, "TexCoord").outputs["UV"], 1: (1.7, 1.7, 0), 2: (-0.3, -0.3, 0.2)}
        look.node_tree.links.new(
            node(look, "VectorMath", moved, operation="MULTIPLY_ADD").outputs[0], tested.inputs[0]
        )
    elif kind == "TexWhiteNoise":
        snapped = node(
            look,
            "VectorMath",
            {0: node(look, "TexCoord").outputs["UV"], 1: (0.25,) * 3},
            operation="SNAP",
        )
        if tested.inputs[0].enabled:
            look.node_tree.links.new(snapped.outputs[0], tested.inputs[0])
    elif kind == "Bump":
        look.node_tree.links.new(node(look, "TexNoise").outputs[0], tested.inputs["Height"])
        tested.inputs["Distance"].default_value = 0.2
    elif kind == "NormalMap":
        tested.inputs["Color"].default_value = (0.7, 0.35, 0.9, 1)
    elif not kind.startswith("Tex") and kind not in NEED_A_SOLID:
        feed(look, tested)
    if hasattr(tested, "mapping"):
        for curve in tested.mapping.curves:
            curve.points.new(0.3, 0.65)
        tested.mapping.update()
    shown = node(
        look,
        "VectorMath",
        {0: tested.outputs[output], 1: (0.4,) * 3, 2: (0.4,) * 3},
        operation="MULTIPLY_ADD",
    )
    shown = node(look, "VectorMath", {0: shown, 1: (0, 0, 0)}, operation="MAXIMUM")
    shown = node(look, "VectorMath", {0: shown, 1: (3, 3, 3)}, operation="MINIMUM")
    look.cycles.emission_sampling = "NONE"
    return finish(look, "Emission", {"Color": shown})


def values_scene(kind: str, cells: list[tuple[dict, int]], scene: bpy.types.Scene) -> None:
    for (mode, output), centre in zip(cells, grid(scene, len(cells)), strict=False):
        look = value_cell(kind, mode, output)
        if kind in NEED_A_SOLID:
            monkey(look, location=centre, rotation_euler=(-1.2, 0.3, 0), scale=(0.75, 0.9, 0.9))
        else:
            shape("plane", look, location=centre)


def closures_scene(kind: str, scene: bpy.types.Scene) -> None:
    cells = [(mode, roughness) for mode in modes(kind) for roughness in (0.1, 0.6)]
    for (mode, roughness), centre in zip(cells, grid(scene, len(cells)), strict=False):
        look = material()
        tested = node(look, kind, **mode)
        for name, value in (("Roughness", roughness), ("Color", (0.9, 0.5, 0.3, 1))):
            if name in tested.inputs:
                tested.inputs[name].default_value = value
        node(look, "OutputMaterial", {"Surface": tested})
        ball(look, location=centre, scale=(0.9,) * 3)
    floor().scale = (30, 30, 30)
    sky(scene, lambda world: node(world, "TexChecker", {"Scale": 2.0}), 0.6)
    lamp("SUN", 2.0, angle=0.5)


def register() -> None:
    kinds = sorted(
        n.removeprefix("ShaderNode") for n in dir(bpy.types) if n.startswith("ShaderNode")
    )
    for kind in kinds:
        if not kind or kind.startswith(LEFT_OUT):
            continue
        try:
            probe = node(material(), kind)
        except RuntimeError:  # A type kept only so that old files open.
            continue
        if not probe.outputs:
            continue
        if probe.outputs[0].type == "SHADER":
            group = "subsurface" if kind == "SubsurfaceScattering" else "nodes"
            CASES[f"{group}/{kind}"] = partial(closures_scene, kind)
            continue
        cells = [
            (mode, i)
            for mode in modes(kind)
            for i, socket in enumerate(node(material(), kind, **mode).outputs)
            if socket.enabled
        ]
        for start in range(0, len(cells), MAX_CELLS):
            name = f"nodes/{kind}" + (f"_{start // MAX_CELLS + 1}" if start else "")
            CASES[name] = partial(values_scene, kind, cells[start : start + MAX_CELLS])


register()
