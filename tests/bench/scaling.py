"""Measures start-up and device memory at a size and at a tenth of it: scaling.py LIBKILN.SO

Start-up runs from the first item that is set to the end of one sample, in an open session.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bindings/python"))
import kiln  # noqa: E402


def terrain(triangles):
    side = int(np.sqrt(triangles / 2)) + 1
    x, y = (axis.ravel() for axis in np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j])
    positions = np.stack([x, y, 0.03 * np.sin(40 * x) * np.cos(31 * y)], -1).astype(np.float32)
    first = np.arange(side * side, dtype=np.uint32).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    corners = first + np.array([0, side, 1, 1, side, side + 1], np.uint32)
    order = np.arange(corners.size, dtype=np.uint32)
    return kiln.Mesh(positions=positions, corner_vertices=corners, triangle_corners=order)


def scattered(count, scale, depth=-4):
    matrices = np.tile(np.eye(3, 4, dtype=np.float32) * scale, (count, 1, 1))
    matrices[:, :, 3] = np.random.default_rng(1).uniform(-1, 1, (count, 3)) * (2, 2, 0.2)
    matrices[:, 2, 3] += depth
    return matrices


def ground(size):
    return kiln.Object(mesh=1, transforms=[size, 0, 0, 0, 0, size, 0, 0, 0, 0, size, -4])


def triangles(count):
    return [("mesh", 1, terrain(count)), ("object", 2, ground(2))]


def instances(count):
    placed = kiln.Object(mesh=1, transforms=scattered(count, 2 / np.sqrt(count)))
    return [("mesh", 1, terrain(2000)), ("object", 2, placed)]


def lights(count):
    items = [*triangles(2000), ("light", 2, kiln.Light(radius=0.01))]
    lamps = enumerate(scattered(count, 1, -3.5))
    return items + [("object", 3 + i, kiln.Object(light=2, transforms=at)) for i, at in lamps]


def materials(count):
    items = [("mesh", 1, terrain(200))]
    for i, at in enumerate(scattered(count, 1 / np.sqrt(count))):
        nodes = [
            {"type": "ShaderNodeTexNoise", "inputs": {"Scale": {"value": 1 + i}}},
            {"type": "ShaderNodeBsdfPrincipled", "inputs": {"Base Color": {"link": [0, "Color"]}}},
            {"type": "ShaderNodeOutputMaterial", "inputs": {"Surface": {"link": [1, "BSDF"]}}},
        ]
        graph = json.dumps({"version": 1, "trees": [{"output": 2, "nodes": nodes}]})
        items.append(("material", 1 + i, kiln.Material(graph=graph)))
        items.append(("object", 2 + i, kiln.Object(mesh=1, materials=[1 + i], transforms=at)))
    return items


def measure(library, session, items):
    start = time.perf_counter()
    with kiln.Scene(library) as scene:
        scene.set_settings(kiln.Settings(width=256, height=256, samples=1))
        scene.set_light(1, kiln.Light(type=kiln.LightType.SUN))
        scene.set_object(1, kiln.Object(light=1))
        for kind, item_id, item in items:
            getattr(scene, f"set_{kind}")(item_id, item)
        statistics = session.render(scene)
        return time.perf_counter() - start, statistics.peak_device_bytes / 2**20


def main():
    library = kiln.Library(sys.argv[1])
    sizes = {triangles: 20_000_000, instances: 1_000_000, lights: 10_000, materials: 1000}
    for build, size in sizes.items():
        with kiln.Session(library) as session:
            measure(library, session, build(size // 100))  # Loads the kernels.
            for count in (size // 10, size):
                seconds, megabytes = measure(library, session, build(count))
                print(
                    f"{count:,} {build.__name__}: {seconds:.3f} s, {megabytes:.0f} MiB", flush=True
                )


main()
