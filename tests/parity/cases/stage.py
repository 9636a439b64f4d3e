"""Building blocks for the one-feature scenes."""

import math
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

Builder = Callable[[bpy.types.Scene], None]
CASES: dict[str, Builder] = {}


def case(group: str) -> Callable[[Builder], Builder]:
    def register(builder: Builder) -> Builder:
        CASES[f"{group}/{builder.__name__}"] = builder
        return builder

    return register


def assign(target: Any, /, **values: Any) -> Any:
    for name, value in values.items():
        setattr(target, name, value)
    return target


def link(data: Any, **values: Any) -> bpy.types.Object:
    obj = bpy.data.objects.new("Object", data)
    bpy.context.scene.collection.objects.link(obj)
    return assign(obj, **values)


def aim(obj: bpy.types.Object, at: tuple = (0, 0, 0.6)) -> bpy.types.Object:
    obj.rotation_euler = (Vector(at) - obj.location).to_track_quat("-Z", "Y").to_euler()
    return obj


def node(owner: Any, kind: str, inputs: dict | None = None, **properties: Any) -> bpy.types.Node:
    """Adds a shader node. An input is a constant, a socket, or a node (its first output)."""
    tree = getattr(owner, "node_tree", owner)
    made = assign(tree.nodes.new("ShaderNode" + kind), **properties)
    for name, value in (inputs or {}).items():
        if isinstance(value, bpy.types.Node):
            value = next(socket for socket in value.outputs if socket.enabled)
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, made.inputs[name])
        else:
            made.inputs[name].default_value = value
    return made


def blank(owner: Any) -> Any:
    owner.use_nodes = True
    owner.node_tree.nodes.clear()
    return owner


def material() -> bpy.types.Material:
    return blank(bpy.data.materials.new("Material"))


def finish(
    made: bpy.types.Material, kind: str, inputs: dict | None = None, **properties: Any
) -> Any:
    """Ends a material with one shader node, wired to the surface or the volume output."""
    socket = "Volume" if kind.startswith("Volume") else "Surface"
    node(made, "OutputMaterial", {socket: node(made, kind, inputs, **properties)})
    return made


def surface(kind: str, inputs: dict | None = None, **properties: Any) -> bpy.types.Material:
    return finish(material(), kind, inputs, **properties)


def matte(*colour: float) -> bpy.types.Material:
    return surface("BsdfDiffuse", {"Color": (*colour, 1)})


def shape(kind: str, look: Any = None, smooth: bool = False, **values: Any) -> bpy.types.Object:
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")()
    obj = bpy.context.object
    if smooth:
        obj.data.shade_smooth()
    if look:
        obj.data.materials.append(look)
    return assign(obj, **({"location": (0, 0, 1)} | values))


def ball(look: Any, **values: Any) -> bpy.types.Object:
    return shape("uv_sphere", look, smooth=True, **values)


def monkey(look: Any, **values: Any) -> bpy.types.Object:
    return shape("monkey", look, smooth=True, **values)


def lamp(
    kind: str, energy: float, location: tuple = (2.5, -2, 4), **values: Any
) -> bpy.types.Object:
    light = assign(bpy.data.lights.new("Light", kind), energy=energy)
    return aim(link(assign(bpy.data.lights[light.name], **values), location=location))


def sky(scene: bpy.types.Scene, colour: Any, strength: float = 1.0) -> None:
    """Sets the world. `colour` is a constant, or a function that builds nodes in the world."""
    world = scene.world = blank(bpy.data.worlds.new("World"))
    inputs = {"Color": colour(world) if callable(colour) else colour, "Strength": strength}
    node(world, "OutputWorld", {"Surface": node(world, "Background", inputs)})


def floor() -> bpy.types.Object:
    return shape("plane", matte(0.5, 0.5, 0.5), location=(0, 0, 0), scale=(6, 6, 6))


def studio(scene: bpy.types.Scene) -> bpy.types.Object:
    """A floor, a dim blue world and a key light. Returns the light."""
    floor()
    sky(scene, (0.15, 0.2, 0.3, 1))
    return lamp("AREA", 250, size=2.0)


def picture(colour_space: str = "sRGB", floats: bool = False, size: int = 16) -> bpy.types.Image:
    """A packed image with no symmetry and a varying alpha."""
    image = bpy.data.images.new("Picture", size, size, alpha=True, float_buffer=floats)
    image.colorspace_settings.name = colour_space
    y, x = np.mgrid[0:size, 0:size] / (size - 1)
    channels = [x, y * y, (np.floor(x * 3.9) + np.floor(y * 3.9)) % 2 * 0.5 + 0.5, 0.2 + 0.8 * y]
    image.pixels.foreach_set(np.stack(channels, axis=-1).astype(np.float32).ravel())
    image.pack()
    return image


def reset() -> bpy.types.Scene:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    assign(scene.render, engine="CYCLES", resolution_x=128, resolution_y=128)
    scene.cycles.use_denoising = False
    scene.camera = aim(link(bpy.data.cameras.new("Camera"), location=(0.8, -5.5, 2.6)))
    return scene


def grid(scene: bpy.types.Scene, count: int) -> list[tuple[float, float, float]]:
    """Points an orthographic camera down at `count` cells, 2 units wide. Returns their centres."""
    side = math.ceil(math.sqrt(count))
    assign(scene.camera, location=(side - 1, side - 1, 20), rotation_euler=(0, 0, 0))
    assign(scene.camera.data, type="ORTHO", ortho_scale=2 * side)
    return [(2.0 * (i % side), 2.0 * (i // side), 1.0) for i in range(count)]
