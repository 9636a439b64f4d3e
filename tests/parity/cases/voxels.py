"""Cubic voxels, and blur from velocity grids, in OpenVDB files that these cases write."""

from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object, Scene

from props import variations
from stage import assign, case, link, sky, studio, surface

SIDE = 12


def volume_of(name: str, grids: dict[str, np.ndarray], is_biased: bool = True) -> Object:
    bpy.utils.expose_bundled_modules()
    import openvdb

    made = []
    for grid_name, values in grids.items():
        grid = openvdb.Vec3SGrid() if values.ndim == 4 else openvdb.FloatGrid()
        grid.copyFromArray(values.astype(np.float32))
        made.append(assign(grid, name=grid_name, transform=openvdb.createLinearTransform(2 / SIDE)))
    openvdb.write(path := str(Path(f"{name}.vdb").resolve()), made)
    bpy.context.scene.cycles.volume_biased = is_biased  # Cycles is far noisier without.
    volume = assign(bpy.data.volumes.new("Voxels"), filepath=path)
    volume.materials.append(
        surface("VolumePrincipled", {"Density": 6, "Color": (0.9, 0.5, 0.2, 1)})
    )
    return link(volume, location=(-0.9, -1, 0.2), rotation_euler=(0, 0, 0.2))


def blocks() -> np.ndarray:
    return np.random.default_rng(2).random((SIDE,) * 3) > 0.9


@case("voxels")
def cubic(scene: Scene) -> None:
    studio(scene)
    volume_of("cubic", {"density": blocks()}).data.materials[
        0
    ].cycles.volume_interpolation = "CUBIC"


def in_steps(scene: Scene, values: dict) -> None:
    """Their length shows, as each step reads one voxel."""
    sky(scene, (1, 1, 1, 1))
    obj = assign(volume_of(values["space"], {"density": blocks()}), scale=(1, 1, 0.7))
    obj.rotation_euler.z = 0.4
    assign(obj.data.render, space=values["space"], step_size=0.4)


variations(
    "voxels", "steps", in_steps, {f"in_{x}": {"space": x.upper()} for x in ("object", "world")}
)


def blurred(scene: Scene, values: dict) -> None:
    studio(scene)
    scene.cycles.volume_step_rate = 3  # Each step reads four grids.
    x, _, z = np.mgrid[:SIDE, :SIDE, :SIDE] / SIDE
    velocity = np.stack([0.2 + z, 0 * x + 0.01, 0.6 - x], -1) * values.get("speed", 0.7)
    if values.get("apart"):
        grids = {f"vel.{axis}": velocity[..., i] for i, axis in enumerate("xyz")}
    else:
        grids = {"vel": velocity}
    volume = volume_of(
        values["name"], {"density": blocks(), **grids}, values.get("biased", True)
    ).data
    volume.grids.load()
    assign(
        volume, velocity_grid="vel", velocity_unit=values.get("unit", "FRAME"), velocity_scale=0.8
    )
    assign(
        scene.render, use_motion_blur=True, motion_blur_position=values.get("position", "CENTER")
    )


TABLE = {
    "per_frame": {},
    "with_null_collisions": {"biased": False},
    "per_second": {"unit": "SECOND", "speed": 30},
    "in_three_grids": {"apart": True},
    "from_the_start": {"position": "START", "speed": 0.4},
    "to_the_end": {"position": "END", "speed": 0.3},
}
variations(
    "voxels", "velocity", blurred, {name: {"name": name, **row} for name, row in TABLE.items()}
)
