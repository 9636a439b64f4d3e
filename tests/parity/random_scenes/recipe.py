"""A scene as a list of parts, any of which can be left out."""

import random
from collections.abc import Callable
from typing import NamedTuple


class Part(NamedTuple):
    table: str  # Such as "shape" or "look".
    name: str
    owner: int  # The number of the object or lamp that it makes or changes; 0 for the scene.
    seed: int  # Its own, so that it stays the same when others go.

    def __str__(self) -> str:
        return f"{self.name}" + (f"({self.owner})" if self.owner else "")


Recipe = list[Part]
TABLES: dict[str, dict[str, Callable]] = {}


def part(table: str, is_offered: bool = True) -> Callable:
    """Registers a function under its name."""

    def register(function: Callable) -> Callable:
        if is_offered:
            TABLES.setdefault(table, {})[function.__name__] = function
        return function

    return register


def pick(rng: random.Random, table: str, owner: int) -> Part:
    return Part(table, rng.choice(sorted(TABLES[table])), owner, rng.getrandbits(32))


def object_parts(rng: random.Random, owner: int) -> Recipe:
    tables = ["shape", "look", "colour", *["modifier"] * rng.randint(0, 1)]
    return [pick(rng, table, owner) for table in tables + ["trait"] * rng.randint(0, 2)]


def lamp_parts(rng: random.Random, owner: int) -> Recipe:
    return [pick(rng, table, owner) for table in ["lamp"] + ["lamp trait"] * rng.randint(0, 2)]


def recipe_of(seed: int) -> Recipe:
    rng = random.Random(seed)
    parts = [pick(rng, "world", 0), *(pick(rng, "setting", 0) for _ in range(rng.randint(1, 4)))]
    for owner in range(1, rng.randint(2, 4)):
        parts += object_parts(rng, owner)
    for owner in range(5, rng.randint(6, 8)):
        parts += lamp_parts(rng, owner)
    return parts


def shrunk(recipe: Recipe, fails: Callable[[Recipe], bool]) -> Recipe:
    """Leaves out whole objects and then single parts, for as long as the rest still fails."""
    for owner in sorted({each.owner for each in recipe} - {0}):
        if fails(rest := [each for each in recipe if each.owner != owner]):
            recipe = rest
    for dropped in reversed(recipe):
        if fails(rest := [each for each in recipe if each != dropped]):
            recipe = rest
    return recipe
