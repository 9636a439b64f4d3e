"""Lamps. A light's id is its data-block's uid."""

from collections.abc import Iterable

import bpy

from .. import binding as kiln
from .common import Target, node_tree_of, uid
from .materials import MaterialSync
from .names import name_of


def describe_light(light: bpy.types.Light) -> kiln.Light:
    power = light.energy * 2 ** getattr(light, "exposure", 0)
    tint = light.temperature_color if getattr(light, "use_temperature", False) else (1, 1, 1)
    (red, green, blue), kind, cycles = light.color[:], light.type, light.cycles
    item = kiln.Light(
        name=name_of(light),
        type=kiln.LightType[kind],
        strength=(power * red * tint[0], power * green * tint[1], power * blue * tint[2]),
        normalize=getattr(light, "normalize", True),
        multiple_importance=cycles.use_multiple_importance_sampling,
        cast_shadow=light.use_shadow,
        shadow_caustics=cycles.is_caustics_light,
        max_bounces=cycles.max_bounces,
    )
    if kind == "SUN":
        item.sun_angle = light.angle
    elif kind == "AREA":
        item.size_x = light.size
        item.size_y = light.size_y if light.shape in {"RECTANGLE", "ELLIPSE"} else light.size
        item.ellipse = light.shape in {"DISK", "ELLIPSE"}
        item.spread, item.portal = light.spread, cycles.is_portal
    else:
        item.radius = light.shadow_soft_size
        item.soft_falloff = light.use_soft_falloff
    if kind == "SPOT":
        item.spot_size, item.spot_blend = light.spot_size, light.spot_blend
    return item


class LightSync:
    def __init__(self, target: Target, materials: MaterialSync) -> None:
        self._target = target
        self._materials = materials
        self._items: dict[int, kiln.Light] = {}

    def require(self, light: bpy.types.Light, depsgraph: bpy.types.Depsgraph) -> int:
        light_id, item = uid(light), describe_light(light)
        if node_tree_of(light):
            item.material = self._materials.require(light, depsgraph)
        if self._items.get(light_id) != item:
            self._target.edit().set_light(light_id, item)
            self._items[light_id] = item
        return light_id

    def material_ids(self) -> set[int]:
        return {item.material for item in self._items.values()}

    def keep_only(self, light_ids: Iterable[int]) -> None:
        for light_id in self._items.keys() - light_ids:
            self._target.edit().remove_light(light_id)
            del self._items[light_id]
