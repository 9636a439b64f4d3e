"""What a render says of itself in the files that Blender saves."""

import bpy

from .. import binding as kiln
from ..sync import settings
from ..sync.names import name_of


def _duration(seconds: float) -> str:
    """As Cycles writes it: 01:02.50, or with hours 03:01:02.50."""
    minutes, hundredths = divmod(int(seconds * 100), 6000)
    hours, minutes = divmod(minutes, 60)
    return f"{hours:02}:" * bool(hours) + f"{minutes:02}:{hundredths / 100:05.2f}"


def stamp_times(
    result: bpy.types.RenderResult, depsgraph: bpy.types.Depsgraph, total: float, rendering: float
) -> None:
    times = {"total": total, "render": rendering, "synchronization": max(total - rendering, 0)}
    for name, seconds in times.items():
        field = f"cycles.{name_of(depsgraph.view_layer)}.{name}_time"
        result.stamp_data_add_field(field, _duration(seconds))


def wants_digest(depsgraph: bpy.types.Depsgraph) -> bool:
    """Whether the picture could be merged with others, which must then be of the same scene."""
    is_exr = depsgraph.scene.render.image_settings.file_format.startswith("OPEN_EXR")
    return is_exr or bool(settings.frame_samples(depsgraph))


def stamp_samples(
    result: bpy.types.RenderResult,
    depsgraph: bpy.types.Depsgraph,
    scene: kiln.Scene,
    taken: int,
    digest: int | None,
) -> None:
    """For merging. The first has Cycles' name, so that its own tool reads it too."""
    layer, item = name_of(depsgraph.view_layer), scene.settings()
    result.stamp_data_add_field(f"cycles.{layer}.samples", str(taken))
    fields = {"sample_offset": item.sample_offset, "seed": item.seed}
    if whole := settings.frame_samples(depsgraph):
        fields |= {"part_samples": item.samples, "frame_samples": whole}
    if digest is not None:
        fields["scene"] = digest
    for name, value in fields.items():
        result.stamp_data_add_field(f"kiln.{layer}.{name}", str(value))
