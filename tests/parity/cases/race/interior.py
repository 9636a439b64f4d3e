"""A closed room with a window: 1 M unique triangles, glass, 200 small lights."""

import random

import bpy
import numpy as np
from bpy.types import Material

from .blocks import (
    Triple,
    add_box,
    add_object,
    add_sun,
    grid_mesh,
    lathe,
    principled,
    random_color,
    start_scene,
)


def add_table(x: float, y: float, half: tuple[float, float], top: float, wood: Material) -> None:
    dx, dy = half
    add_box((x - dx, y - dy, top - 0.04), (x + dx, y + dy, top), wood)
    for u in (x - dx + 0.04, x + dx - 0.04):
        for v in (y - dy + 0.04, y + dy - 0.04):
            add_box((u - 0.02, v - 0.02, 0), (u + 0.02, v + 0.02, top - 0.04), wood)


def add_vase(rng: random.Random, location: Triple, height: float, material: Material) -> None:
    waves, phase, flutes = rng.uniform(4, 9), rng.uniform(0, 2), rng.randint(5, 12)

    def radius(t: np.ndarray, angle: np.ndarray) -> np.ndarray:
        profile = 0.27 + 0.09 * np.sin(waves * t + phase)
        return height * profile * (1 + 0.05 * np.sin(flutes * angle + 6 * t))

    add_object(lathe(radius, height, 50, material), location)


def build(rng: random.Random) -> None:
    start_scene((2.9, -4.5, 1.6), (-0.7, 1.5, 1.15), 22, (2.0, 2.6, 3.6))
    add_sun((1, -0.25, -0.55), 10)
    plaster = principled((0.72, 0.7, 0.66), 0.9)
    wood = principled((0.3, 0.15, 0.06), 0.35)
    finishes = [principled(random_color(rng), 0.9) for _ in range(8)]
    finishes += [principled(random_color(rng), rng.uniform(0.05, 0.3)) for _ in range(6)]
    finishes += [principled((0.9, 0.7, 0.4), rng.uniform(0.1, 0.4), metal=1) for _ in range(4)]
    finishes += [principled((0.95, 1, 0.98), rough, glass=1) for rough in (0, 0, 0, 0, 0.1, 0.2)]

    # An 8 x 10 x 3 m room, with the window in the wall at x = -4.
    add_box((-4.2, -5.2, -0.2), (4.2, 5.2, 0), principled((0.35, 0.24, 0.15), 0.22))
    add_box((-4.2, -5.2, 3), (4.2, 5.2, 3.2), plaster)
    add_box((-4, -5.2, 0), (4, -5, 3), plaster)
    add_box((-4, 5, 0), (4, 5.2, 3), plaster)
    add_box((4, -5.2, 0), (4.2, 5.2, 3), plaster)
    for y0, y1, z0, z1 in [(-5.2, -1, 0, 3), (3, 5.2, 0, 3), (-1, 3, 0, 0.9), (-1, 3, 2.6, 3)]:
        add_box((-4.2, y0, z0), (-4, y1, z1), plaster)
    for y in (0, 1, 2):
        add_box((-4.13, y - 0.03, 0.9), (-4.07, y + 0.03, 2.6), wood)
    along, up = np.linspace(0, 1, 200)[None, :], np.linspace(0.1, 2.8, 50)[:, None]
    for y in (-1.8, 2.8):
        folds = -3.85 + 0.06 * np.sin(50 * along + 0.7 * np.sin(2 * up))
        add_object(grid_mesh("curtain", (folds, y + along, up), finishes[0]))

    # Shelves along the back wall, then tables and chairs: 192 vases of 5,000 triangles.
    for shelf in range(6):
        z = 0.15 + 0.45 * shelf
        add_box((-3.6, 4.6, z - 0.03), (3.6, 5, z), wood)
        for slot in range(22):
            x = -3.45 + 0.32 * slot
            add_vase(rng, (x, 4.72, z), rng.uniform(0.2, 0.36), rng.choice(finishes))
            book_top = z + rng.uniform(0.18, 0.3)
            add_box((x + 0.14, 4.8, z), (x + 0.18, 4.98, book_top), rng.choice(finishes[:8]))
    for x, y in [(1.2, -2.0), (-1.8, -1.6), (-1.9, 2.0), (1.4, 1.6)]:
        add_table(x, y, (0.9, 0.5), 0.75, wood)
        for slot in range(15):
            location = (x + 0.34 * (slot % 5 - 2), y + 0.32 * (slot // 5 - 1), 0.75)
            add_vase(rng, location, rng.uniform(0.14, 0.4), rng.choice(finishes))
        for dx, side in [(-0.45, -1), (0.45, -1), (-0.45, 1), (0.45, 1)]:
            paint, back = rng.choice(finishes[:14]), y + side * 1.02
            add_table(x + dx, y + side * 0.8, (0.21, 0.21), 0.45, paint)
            add_box((x + dx - 0.21, back - 0.01, 0.45), (x + dx + 0.21, back + 0.01, 0.85), paint)

    for _ in range(200):
        bulb = bpy.data.lights.new("bulb", "POINT")
        bulb.energy, bulb.shadow_soft_size = rng.uniform(0.3, 1.7), 0.02
        bulb.color = 1, rng.uniform(0.65, 0.9), rng.uniform(0.35, 0.7)
        add_object(bulb, (rng.uniform(-3.6, 3.8), rng.uniform(-4.8, 4.4), rng.uniform(2.1, 2.8)))
