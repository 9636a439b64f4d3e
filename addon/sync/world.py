"""The world: the scene's, the view layer's override, or the viewport's studio light."""

from typing import Any

import bpy

from .. import binding as kiln
from .image_sources import Source
from .images import ImageSync
from .materials import MaterialSync
from .node_tree import chain

STUDIO_MATERIAL = 1 << 32  # Above every uid.
_RAYS = {
    "camera": kiln.Ray.CAMERA,
    "diffuse": kiln.Ray.DIFFUSE,
    "glossy": kiln.Ray.GLOSSY,
    "transmission": kiln.Ray.TRANSMISSION,
    "scatter": kiln.Ray.VOLUME_SCATTER,
}


def world_of(depsgraph: bpy.types.Depsgraph) -> bpy.types.World | None:
    world = depsgraph.view_layer_eval.world_override or depsgraph.scene_eval.world
    return world and world.evaluated_get(depsgraph)


def _node(kind: str, inputs: dict[str, Any], **properties: Any) -> dict[str, Any]:
    """An input is a link as a tuple, a number, or a colour as a list."""
    types = {float: "VALUE", list: "RGBA"}
    sockets = {
        name: {"link": value}
        if isinstance(value, tuple)
        else {"type": types[type(value)], "value": value}
        for name, value in inputs.items()
    }
    return {"type": f"ShaderNode{kind}", "inputs": sockets, "properties": properties}


def _studio_graph(shading: bpy.types.View3DShading, image_id: int, backdrop: list[float]) -> str:
    """The HDRI lights the scene. The camera sees it faded into the world's plain colour."""
    turned = {
        "vector_type": "VECTOR",
        "rotation": [0, 0, shading.studiolight_rotate_z],
        "translation": [0, 0, 0],
        "scale": [1, 1, 1],
        "mapping_x": "X",
        "mapping_y": "Y",
        "mapping_z": "Z",
    }
    fade = 1.0 - shading.studiolight_background_alpha
    return chain(
        _node(
            "TexEnvironment",
            {},
            image=image_id,
            texture_mapping=turned,
            projection="EQUIRECTANGULAR",
            interpolation="Linear",
        ),
        _node("Background", {"Color": (0, "Color"), "Strength": shading.studiolight_intensity}),
        _node("Background", {"Color": backdrop, "Strength": 1.0}),
        _node("LightPath", {}),
        _node(
            "Math",
            {"Value": (3, "Is Camera Ray"), "Value_001": fade},
            operation="MULTIPLY",
            use_clamp=False,
        ),
        _node(
            "MixShader",
            {"Fac": (4, "Value"), "Shader": (1, "Background"), "Shader_001": (2, "Background")},
        ),
        _node("OutputWorld", {"Surface": (5, "Shader")}),
    )


def describe_world(
    depsgraph: bpy.types.Depsgraph,
    space: bpy.types.SpaceView3D | None,
    materials: MaterialSync,
    images: ImageSync,
) -> kiln.World:
    world, item = world_of(depsgraph), kiln.World()
    if space and not space.shading.use_scene_world_render:
        source = Source(None, space.shading.selected_studio_light.path)
        image_id = images.id_of(source)
        backdrop = [*(world.color if world else (0.0, 0.0, 0.0)), 1.0]
        graph = _studio_graph(space.shading, image_id, backdrop)
        materials.set(
            STUDIO_MATERIAL, kiln.Material(name="Studio light", graph=graph), {image_id: source}
        )
        item.material = STUDIO_MATERIAL
    elif world and depsgraph.view_layer_eval.use_sky:
        item.material = materials.require(world, depsgraph)
    if world:
        hidden = (ray for name, ray in _RAYS.items() if not getattr(world.cycles_visibility, name))
        item.visibility = kiln.Ray.ALL - sum(hidden)
        method = world.cycles.sampling_method
        item.importance_sampling = method != "NONE"
        item.map_resolution = world.cycles.sample_map_resolution if method == "MANUAL" else 0
        item.max_bounces = world.cycles.max_bounces
        item.shadow_caustics = world.cycles.is_caustics_light
        item.light_group = world.lightgroup
        item.cast_shadow = getattr(world.cycles, "use_shadows", True)
    return item
