"""What the production scenes are made of."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from numpy.random import Generator

from stage import aim, assign, lamp, link, shape, sky, surface


@dataclass(frozen=True)
class Order:
    """How a scene is to be made."""

    rng: Generator
    share: float  # Of its full size.
    folder: Path  # For its textures.

    def count(self, full: int) -> int:
        return max(2, round(full * self.share))


def outdoors(scene: bpy.types.Scene, reach: float, sun: float = 3) -> None:
    assign(scene.render, resolution_x=1920, resolution_y=1080)
    sky(scene, (0.5, 0.65, 1, 1), sun / 3)
    if sun:
        lamp("SUN", sun)
    shape("plane", surface("BsdfPrincipled"), location=(0, 0, 0), scale=(reach * 4,) * 3)
    assign(scene.camera, location=(0, -reach * 1.3, reach * 0.6))
    aim(scene.camera, (0, 0, 0))
    scene.camera.data.clip_end = reach * 20


def rock(rng: Generator, steps: int, look: bpy.types.Material) -> bpy.types.Mesh:
    """A lumpy ball of 2 * steps^2 triangles, with UVs."""
    v, u = np.mgrid[0 : 1 : (steps + 1) * 1j, 0 : 1 : (steps + 1) * 1j]
    polar, turn = v * np.pi, u * 2 * np.pi
    points = np.stack(
        [np.sin(polar) * np.cos(turn), np.sin(polar) * np.sin(turn), -np.cos(polar)], -1
    )
    lumps = sum(np.sin(points @ rng.normal(0, f, 3)) / f for f in (2, 3, 7, 19, 53))
    points = (points * (1 + 0.25 * lumps[..., None])).reshape(-1, 3)
    at = np.arange(u.size).reshape(u.shape)
    corners = np.stack([at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]], -1).ravel()
    mesh = bpy.data.meshes.new("Rock")
    mesh.vertices.add(len(points))
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(corners) // 4)
    mesh.vertices.foreach_set("co", points.astype(np.float32).ravel())
    mesh.loops.foreach_set("vertex_index", corners.astype(np.int32))
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(corners), 4, dtype=np.int32))
    mesh.update(calc_edges=True)
    uv = np.stack([u.ravel(), v.ravel()], -1)[corners]
    mesh.uv_layers.new().uv.foreach_set("vector", uv.astype(np.float32).ravel())
    mesh.shade_smooth()
    mesh.materials.append(look)
    return mesh


def spread(rng: Generator, meshes: list[bpy.types.Mesh], reach: float) -> list[bpy.types.Object]:
    size = reach / len(meshes) ** 0.5 * 0.8
    places = ((*rng.uniform(-reach, reach, 2), size * 0.7) for _ in meshes)
    return [
        link(mesh, location=place, scale=(size,) * 3)
        for mesh, place in zip(meshes, places, strict=True)
    ]


def paint(rng: Generator) -> bpy.types.Material:
    return surface(
        "BsdfPrincipled",
        {"Base Color": (*rng.uniform(0.1, 0.8, 3), 1), "Roughness": rng.uniform(0.2, 0.7)},
    )


def write_texture(path: Path, base: tuple, seed: int, size: int) -> None:
    own = np.random.default_rng(seed)
    blotches = (
        own.integers(-40, 40, (64, 64, 3), np.int16).repeat(size // 64, 0).repeat(size // 64, 1)
    )
    texels = (
        (blotches + own.integers(-4, 4, (size, size, 3), np.int16) + base)
        .clip(0, 255)
        .astype(np.uint8)
    )
    rows = np.pad(texels.reshape(size, -1), ((0, 0), (1, 0))).tobytes()
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", size, size, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(rows, 1),
        b"IEND",
    )
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
