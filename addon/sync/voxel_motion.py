"""Motion blur of volumes and smoke, from their velocity grids."""

from dataclasses import replace

import bpy

from .. import binding as kiln
from .smoke import SmokeDomain


def _times(render: bpy.types.RenderSettings, scale: float) -> tuple[float, float]:
    """Cycles' own, which for End do not end at the frame."""
    starts = {"START": 0.0, "CENTER": -0.5, "END": 1 - render.motion_blur_shutter}
    start = starts[render.motion_blur_position]
    return start * scale, (start + 1) * scale


def has_velocity_grids(volume: bpy.types.Volume) -> bool:
    name = volume.velocity_grid
    return bool(name) and any(grid.name.startswith(name) for grid in volume.grids)


def with_velocities(
    item: kiln.Mesh, data: bpy.types.Volume | SmokeDomain, render: bpy.types.RenderSettings
) -> kiln.Mesh | None:
    """None if nothing blurs it."""
    seconds = render.motion_blur_shutter * render.fps_base / render.fps
    if isinstance(data, SmokeDomain):
        name, scale = "velocity", data.settings.velocity_scale * seconds
        if item.grids and all(grid.name != name for grid in item.grids):
            item = replace(item, grids=[*item.grids, *data.grids(name)])
        exists = any(grid.name == name for grid in item.grids)
    else:
        name = data.velocity_grid
        scale = data.velocity_scale * (seconds if data.velocity_unit == "SECOND" else 1)
        exists = has_velocity_grids(data)
    if not exists or not scale:
        return None
    return replace(item, voxel_velocity=name, voxel_times=_times(render, scale))
