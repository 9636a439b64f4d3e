"""The panels that Kiln draws itself, since the originals ask for Cycles or its devices."""

import bpy

from ..behaviours import blender_has, takes_volume_steps
from .borrowed import Draw


def _column(panel: bpy.types.Panel) -> bpy.types.UILayout:
    panel.layout.use_property_split = True
    panel.layout.use_property_decorate = False
    return panel.layout.column()


def _draw_viewport(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    column, cycles = _column(panel), context.scene.cycles
    is_adaptive = cycles.use_preview_adaptive_sampling
    row = column.row(heading="Noise Threshold", align=True)
    row.prop(cycles, "use_preview_adaptive_sampling", text="")
    threshold = row.row()
    threshold.active = is_adaptive
    threshold.prop(cycles, "preview_adaptive_threshold", text="")
    column.prop(cycles, "preview_samples", text="Max Samples" if is_adaptive else "Samples")
    if is_adaptive:
        column.prop(cycles, "preview_adaptive_min_samples", text="Min Samples")


def _draw_volume(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    column = _column(panel)
    for name in ("space", "step_size", "clipping"):
        column.prop(context.volume.render, name)


def _draw_volume_steps(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    column, cycles = _column(panel), context.scene.cycles
    if not blender_has("VolumeSteps"):
        column.prop(cycles, "volume_biased", text="Biased")
    if takes_volume_steps(context.scene):
        column.prop(cycles, "volume_step_rate", text="Step Rate Render")
        column.prop(cycles, "volume_preview_step_rate", text="Viewport")
        column.prop(cycles, "volume_max_steps", text="Max Steps")


def _draw_world_step(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    column = _column(panel)
    column.active = takes_volume_steps(context.scene)
    column.prop(context.world.cycles, "volume_step_size")


def _denoising(prefix: str) -> dict[str, Draw]:
    switch = f"use_{prefix}denoising"
    rows = {"input_passes": "Passes", "prefilter": "Prefilter", "quality": "Quality"}
    rows |= {"start_sample": "Start Sample"} if prefix else {}

    def draw_header(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
        panel.layout.prop(context.scene.cycles, switch, text="")

    def draw(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
        column, cycles = _column(panel), context.scene.cycles
        column.active = getattr(cycles, switch)
        column.prop(cycles, f"{prefix}denoiser", text="Denoiser")
        for name, text in (rows | {"use_gpu": "Use GPU"}).items():
            column.prop(cycles, f"{prefix}denoising_{name}", text=text)

    return {"draw": draw, "draw_header": draw_header}


OWN_DRAWING: dict[str, dict[str, Draw]] = {
    "CYCLES_RENDER_PT_sampling_viewport": {"draw": _draw_viewport},
    "CYCLES_RENDER_PT_sampling_viewport_denoise": _denoising("preview_"),
    "CYCLES_RENDER_PT_sampling_render_denoise": _denoising(""),
    "CYCLES_RENDER_PT_volumes": {"draw": _draw_volume_steps},
    "DATA_PT_volume_render": {"draw": _draw_volume},
}
if not blender_has("VolumeSteps"):  # Unless volumes are Biased, the original would be empty.
    for _editor in ("", "NODE_"):
        OWN_DRAWING[f"{_editor}CYCLES_WORLD_PT_settings_volume"] = {"draw": _draw_world_step}
