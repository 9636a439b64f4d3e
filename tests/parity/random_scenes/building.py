"""Turns a recipe into a scene."""

import random

import bpy

from stage import assign, floor, material

from . import looks, surroundings, things
from .recipe import TABLES, Part, Recipe

assert surroundings and things  # They fill TABLES.
ORDER = ("shape", "modifier", "trait", "world", "lamp", "lamp trait", "setting")
PLACES = {1: (0, 0, 1.1), 2: (-1.7, -0.4, 1), 3: (1.6, 0.3, 1.2)}


def _call(each: Part, *arguments: object) -> object:
    return TABLES[each.table][each.name](random.Random(each.seed), *arguments)


def look_of(recipe: Recipe, owner: int) -> bpy.types.Material:
    own = {each.table: each for each in recipe if each.owner == owner}
    look = material()
    colour = _call(own["colour"], look) if "colour" in own else (0.8, 0.4, 0.2, 1)
    _call(own.get("look", Part("look", "diffuse", owner, 1)), look, colour)
    return look


class Builder:
    """It can go on adding parts to a scene."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene = scene
        self.objects: dict[int, bpy.types.Object] = {}
        floor()

    def add(self, recipe: Recipe) -> None:
        steps = [each for each in recipe if each.table in ORDER]
        for each in sorted(steps, key=lambda each: ORDER.index(each.table)):
            if each.table == "shape":
                self._add_object(each, look_of(recipe, each.owner))
            elif each.table == "lamp":
                self.objects[each.owner] = _call(each)
            elif not each.owner:
                _call(each, self.scene)
            elif each.owner in self.objects:
                _call(each, self.objects[each.owner])

    def _add_object(self, each: Part, look: bpy.types.Material) -> None:
        rng, obj = random.Random(each.seed), _call(each, look)
        place = [part + rng.uniform(-0.1, 0.1) for part in PLACES[(each.owner - 1) % 3 + 1]]
        assign(obj, location=place, scale=(0.8,) * 3, color=looks.rgba(rng), pass_index=each.owner)
        looks.store_attribute(rng, obj)
        self.objects[each.owner] = obj
