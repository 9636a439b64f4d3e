"""Runs inside Blender: evaluates value nodes with random inputs in Cycles and in Kiln.

    python-with-bpy random_nodes.py -- modes|trees SEED [NODE ...]

Each probe is a material on one row of pixels, and each pixel a face whose attributes feed the
nodes. One sample therefore gives exact values, which are compared one by one. `modes` tries each
node alone in every mode; `trees` wires random nodes together. Exits 1 if the engines differ.
"""

import itertools
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy
import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent / "cases"))
from stage import assign, finish, link, material, node, reset  # noqa: E402

PIXELS = 32  # For each probe.
STRAYS = 1  # Pixels of a probe that may lie on the other side of a discontinuity.
TOLERANCE = 2e-3
LIFT = 8  # Added to results, since light cannot be negative.
MAX_MODES = 160
TREES = 300
STRAY_TREES = 3  # Some feed a NaN onwards, or sit on a discontinuity in every pixel.
NUDGE = 1e-4  # A tree magnifies rounding, so it may differ by what such a change of inputs does.

CHAINED = """BrightContrast Clamp CombineColor CombineHSV CombineRGB CombineXYZ FloatCurve Gamma
HueSaturation Invert MapRange Mapping Math Mix MixRGB RGBCurve RGBToBW SeparateColor SeparateHSV
SeparateRGB SeparateXYZ TexBrick TexChecker TexGradient TexNoise TexVoronoi TexWave ValToRGB
VectorCurve VectorMath VectorRotate VectorTransform Wavelength"""
# Tried only alone: they are chaotic, slow, fitted in Cycles, or undefined for a zero vector.
ALONE = """Blackbody BooleanMath IntegerMath Normal RadialTiling TexGabor TexIES TexMagic TexSky
TexWhiteNoise"""
UNSUPPORTED_MODES = {"LIGHT", "ROTATION"}
RANGES = {
    "Detail": (-0.5, 4),
    "Detail Roughness": (-0.4, 1.5),
    "Gamma": (-0.4, 3),
    "Exponent": (0.4, 4),
    "Lacunarity": (0.5, 2.5),
    "Temperature": (500, 14000),
    "Wavelength": (360, 800),
    "Sides": (2.1, 8),
    "Mortar Size": (0, 0.15),
    "Brick Width": (0.2, 1),
    "Row Height": (0.2, 1),
    "Steps": (-1, 6),
    "offset": (0, 1),
    "squash": (0.3, 2),
    "offset_frequency": (1, 5),
    "squash_frequency": (1, 5),
    "turbulence_depth": (0, 11),
    "sun_size": (0.01, 1.4),
    "sun_intensity": (0, 0.01),
    "sun_elevation": (-0.15, 2),
    "sun_rotation": (-7, 7),
    "altitude": (0, 4000),
    "air_density": (0.3, 3),
    "aerosol_density": (0, 4),
    "dust_density": (0, 4),
    "ozone_density": (0, 4),
    "turbidity": (2, 8),
}


def add_node(look: bpy.types.Material, kind: str) -> bpy.types.Node | None:
    prefix = "FunctionNode" if kind in ("BooleanMath", "IntegerMath") else "ShaderNode"
    try:
        return look.node_tree.nodes.new(prefix + kind)
    except RuntimeError:  # Not in this version of Blender.
        return None


def modes_of(kind: str) -> list[dict]:
    """Every combination of the node's menus and switches."""
    if (made := add_node(material(), kind)) is None:
        return []
    choices = {}
    for name, prop in made.bl_rna.properties.items():
        if name in bpy.types.ShaderNode.bl_rna.properties or kind == "TexIES":
            continue
        if prop.type == "ENUM":
            choices[name] = sorted(
                {item.identifier for item in prop.enum_items} - UNSUPPORTED_MODES
            )
        elif prop.type == "BOOLEAN":
            choices[name] = [False, True]
    modes = [dict(zip(choices, row, strict=True)) for row in itertools.product(*choices.values())]
    return modes * max(1, 12 // len(modes))  # Repeats differ in their other settings.


def random_ies(rng: random.Random) -> bpy.types.Text:
    kind, tilts, bearings = rng.choice(
        [
            (1, [0, 20, 55, 90], [0]),
            (1, [0, 60, 100, 180], [0, 30, 90]),
            (1, [10, 60, 170], [0, 90, 180, 270]),
            (1, [0, 90, 180], [90, 150, 270]),
            (2, [0, 40, 90], [-80, 0, 30, 90]),
            (2, [-70, 10, 90], [0, 50, 90]),
            (3, [-90, 0, 60], [0, 45, 90]),
            (3, [-60, 0, 90], [-90, 20, 90]),
        ]
    )
    header = [1, 1000, 1.5, len(tilts), len(bearings), kind, 2, 0, 0, 0, 0.9, 1, 40]
    candelas = [round(rng.uniform(0, 30), 1) for _ in tilts for _ in bearings]
    text = bpy.data.texts.new("Profile")
    numbers = " ".join(map(str, header + tilts + bearings + candelas))
    text.write(f"IESNA:LM-63-2002\nTILT=NONE\n{numbers}\n")
    return text


def vary_settings(made: bpy.types.Node, rng: random.Random) -> None:
    def triple(low: float, high: float) -> list[float]:
        return [rng.uniform(low, high) for _ in range(3)]

    for name, span in RANGES.items():
        if hasattr(made, name):
            setattr(made, name, type(getattr(made, name))(rng.uniform(*span)))
    if hasattr(made, "texture_mapping") and rng.random() < 0.3:
        mapping = made.texture_mapping
        assign(mapping, translation=triple(-1, 1), rotation=triple(-3, 3), scale=triple(0.5, 2))
        mapping.vector_type = rng.choice(["POINT", "TEXTURE", "VECTOR", "NORMAL"])
        mapping.mapping_y = rng.choice(["X", "Y", "Z"])
        assign(mapping, use_min=rng.random() < 0.3, use_max=rng.random() < 0.3)
    if hasattr(made, "color_ramp"):
        made.color_ramp.interpolation = rng.choice(["LINEAR", "EASE", "B_SPLINE", "CONSTANT"])
        made.color_ramp.elements.new(rng.random()).color = [*triple(0, 2), rng.random()]
    if hasattr(made, "mapping"):
        made.mapping.extend = rng.choice(["HORIZONTAL", "EXTRAPOLATED"])
        for curve in made.mapping.curves:
            curve.points[0].location = (rng.uniform(0, 0.2), rng.random())
            curve.points.new(rng.uniform(0.3, 0.8), rng.random())
        made.mapping.update()
    if hasattr(made, "sun_direction"):
        direction = np.array([*triple(-1, 1)[:2], rng.uniform(0.1, 1)])
        made.sun_direction = direction / np.linalg.norm(direction)
    if hasattr(made, "ies"):
        made.ies = random_ies(rng)
    if made.bl_idname == "ShaderNodeNormal":
        made.outputs[0].default_value = triple(-1, 1)


def available(sockets: bpy.types.NodeInputs) -> list[bpy.types.NodeSocket]:
    return [socket for socket in sockets if socket.enabled]


class Probe:
    def __init__(self, row: int, rng: random.Random) -> None:
        self.rng, self.look, self.steps = rng, material(), []
        self.mesh = bpy.data.meshes.new("Probe")
        corners = [(x, y, 0) for x in range(PIXELS + 1) for y in (row, row + 1)]
        faces = [(2 * x, 2 * x + 2, 2 * x + 3, 2 * x + 1) for x in range(PIXELS)]
        self.mesh.from_pydata(corners, [], faces)
        # A sky with a sun takes no Vector. Stretched coordinates hardly vary within a pixel.
        assign(self.mesh, use_auto_texspace=False, texspace_size=(PIXELS / 2, 100, 1))
        self.mesh.texspace_location = (PIXELS / 2, row - 40, 0)
        self.mesh.materials.append(self.look)
        self.inputs: dict[str, list] = {}

    def add(self, kind: str, mode: dict) -> bpy.types.Node:
        made = assign(add_node(self.look, kind), **mode)
        vary_settings(made, self.rng)
        self.steps.append(f"{kind}({' '.join(map(str, mode.values()))})")
        return made

    def draw(self, socket: bpy.types.NodeSocket) -> float:
        low, high = (-12, 12) if socket.type == "INT" else RANGES.get(socket.name, (-1.5, 2))
        value = self.rng.uniform(low, high)
        is_whole = self.rng.random() < 0.1 and round(value) >= low  # For the special cases.
        if socket.name in ("W", "Scale") and round(value) == 0:
            return value  # Whether Cycles then hashes 0 or -0 differs between its builds.
        is_power = getattr(socket.node, "operation", "") == "POWER"
        if is_power and round(value) == 0 and bpy.app.version < (5, 0):
            return value  # Zero to a negative power is infinite on its CPU, and 0 on its GPUs.
        return round(value) if is_whole else value

    def feed_constant(self, socket: bpy.types.NodeSocket) -> None:
        if socket.type == "VALUE":
            socket.default_value = self.draw(socket)
        else:
            socket.default_value = [self.draw(socket) for _ in socket.default_value]

    def feed_attribute(self, socket: bpy.types.NodeSocket) -> None:
        name, is_vector = f"input{len(self.inputs)}", socket.type in ("VECTOR", "RGBA")
        values = [[self.draw(socket) for _ in range(3 if is_vector else 1)] for _ in range(PIXELS)]
        self.inputs[f"{name} {socket.name}"] = values
        attribute = self.mesh.attributes.new(name, "FLOAT_VECTOR" if is_vector else "FLOAT", "FACE")
        attribute.data.foreach_set("vector" if is_vector else "value", np.float32(values).ravel())
        source = node(self.look, "Attribute", attribute_name=name)
        self.look.node_tree.links.new(source.outputs[1 if is_vector else 2], socket)

    def nudge(self) -> None:
        for name, values in self.inputs.items():
            moved = np.float32(values) * np.float32(1 + NUDGE * self.rng.choice([-1, 1]))
            data = self.mesh.attributes[name.split()[0]].data
            data.foreach_set("vector" if len(values[0]) == 3 else "value", moved.ravel())
        self.mesh.update()

    def show(self, output: bpy.types.NodeSocket) -> None:
        self.steps.append(f"-> {output.name}")
        lifted = node(self.look, "VectorMath", {0: output, 1: (LIFT,) * 3})
        finish(self.look, "Emission", {"Color": lifted}).cycles.emission_sampling = "NONE"
        link(self.mesh)


def mode_probes(kinds: list[str], rng: random.Random) -> Iterator[Probe]:
    rows = itertools.count()
    for kind in kinds:
        modes = modes_of(kind)
        for mode in rng.sample(modes, min(len(modes), MAX_MODES)):
            for output in range(len(available(assign(add_node(material(), kind), **mode).outputs))):
                probe = Probe(next(rows), rng)
                made = probe.add(kind, mode)
                for socket in available(made.inputs):
                    probe.feed_attribute(socket)
                probe.show(available(made.outputs)[output])
                yield probe
    if "IntegerMath" in kinds:
        yield from large_integer_probes(rows, rng)


def large_integer_probes(rows: Iterator[int], rng: random.Random) -> Iterator[Probe]:
    """Each operation on integers that no float can hold. A remainder shows their last digits."""

    def operate(probe: Probe, operation: str, *operands: object) -> bpy.types.NodeSocket:
        made = probe.add("IntegerMath", {"operation": operation})
        for socket, operand in zip(available(made.inputs), operands, strict=False):
            if operand is None:
                probe.feed_attribute(socket)
            elif isinstance(operand, int):
                socket.default_value = operand
            else:
                probe.look.node_tree.links.new(operand, socket)
        return made.outputs[0]

    for mode in modes_of("IntegerMath"):
        for factor in (1, 1_000_003, 19_349_663):
            probe = Probe(next(rows), rng)
            first = operate(probe, "MULTIPLY", None, 73_856_093)
            second = operate(probe, "MULTIPLY", None, factor)
            result = operate(probe, mode["operation"], first, second, 83_492_791)
            probe.show(operate(probe, "FLOORED_MODULO", result, 97))
            yield probe


def tree_probes(kinds: list[str], rng: random.Random) -> Iterator[Probe]:
    modes = {kind: found for kind in kinds if (found := modes_of(kind))}
    for row in range(TREES):
        probe = Probe(row, rng)
        outputs: list[bpy.types.NodeSocket] = []
        for kind in rng.choices(sorted(modes), k=rng.randint(2, 5)):
            made = probe.add(kind, rng.choice(modes[kind]))
            first, *rest = rng.sample(available(made.inputs), len(available(made.inputs)))
            if outputs and first.name not in RANGES:
                probe.look.node_tree.links.new(outputs[-1], first)
            else:
                probe.feed_attribute(first)
            for socket in rest:
                if outputs and socket.name not in RANGES and rng.random() < 0.2:
                    probe.look.node_tree.links.new(rng.choice(outputs[-3:]), socket)
                elif socket.hide_value or rng.random() < 0.5:  # Implicit inputs vary in a pixel.
                    probe.feed_attribute(socket)
                else:
                    probe.feed_constant(socket)
            outputs += available(made.outputs)
        probe.show(rng.choice(available(made.outputs)))
        yield probe


def render(scene: bpy.types.Scene, engine: str) -> np.ndarray:
    scene.render.engine = engine
    bpy.ops.render.render()
    with tempfile.TemporaryDirectory() as folder:
        bpy.data.images["Render Result"].save_render(f"{folder}/probes.exr", scene=scene)
        pixels = np.array(bpy.data.images.load(f"{folder}/probes.exr").pixels[:])
    return pixels.reshape(-1, PIXELS, 4)[..., :3].clip(0) - LIFT


def frame(scene: bpy.types.Scene, rows: int) -> None:
    assign(scene.render, resolution_x=PIXELS, resolution_y=max(rows, 4), use_compositing=False)
    assign(scene.render.image_settings, file_format="OPEN_EXR", color_depth="32")
    assign(scene.cycles, samples=1, filter_width=0.01, use_adaptive_sampling=False)
    assign(scene.camera, location=(PIXELS / 2, max(rows, 4) / 2, 3), rotation_euler=(0, 0, 0))
    assign(scene.camera.data, type="ORTHO", sensor_fit="HORIZONTAL", ortho_scale=PIXELS)


def main() -> int:
    what, seed, *kinds = sys.argv[sys.argv.index("--") + 1 :]
    scene, rng = reset(), random.Random(int(seed))
    bpy.ops.preferences.addon_enable(module="bl_ext.user_default.kiln")
    if what == "modes":
        probes = list(mode_probes(kinds or CHAINED.split() + ALONE.split(), rng))
    else:
        probes = list(tree_probes(kinds or CHAINED.split(), rng))
    frame(scene, len(probes))
    theirs, ours = render(scene, "CYCLES"), render(scene, "KILN")

    allowed = TOLERANCE * (1 + np.abs(theirs))
    if what == "trees":
        for probe in probes:
            probe.nudge()
        allowed += np.abs(render(scene, "CYCLES") - theirs)
    is_nan = (theirs == -LIFT).all(axis=2)  # Cycles' film turns it into black.
    differs = ~(np.abs(ours - theirs) <= allowed).all(axis=2) & ~is_nan
    failed = np.flatnonzero(differs.sum(axis=1) > STRAYS)
    for row in failed:
        pixel = differs[row].argmax()
        inputs = {name: np.round(v[pixel], 3).tolist() for name, v in probes[row].inputs.items()}
        print(f"FAIL {' '.join(probes[row].steps)}: {differs[row].sum()} of {PIXELS} pixels")
        print(f"     Cycles {theirs[row, pixel]}, Kiln {ours[row, pixel]} for {inputs}")
    varied = (np.ptp(theirs[: len(probes)], axis=1).max(axis=1) > TOLERANCE).sum()
    print(f"{len(probes) - len(failed)} of {len(probes)} probes match; {varied} vary along the row")
    strays = STRAY_TREES if what == "trees" else 0
    return 1 if len(failed) > strays or 2 * varied < len(probes) else 0


if __name__ == "__main__":
    sys.exit(main())
