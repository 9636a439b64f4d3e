"""The sampling panels that Kiln draws itself, since Cycles' ask about Cycles' devices."""

import bpy

from .borrowed import Draw


def _column(panel: bpy.types.Panel) -> bpy.types.UILayout:
    panel.layout.use_property_split = True
    panel.layout.use_property_decorate = False
    return panel.layout.column()


def _draw_viewport(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    _column(panel).prop(context.scene.cycles, "preview_samples", text="Samples")


def _draw_render(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    column, cycles = _column(panel), context.scene.cycles
    column.prop(cycles, "samples", text="Samples")
    column.prop(cycles, "time_limit")
    if cycles.use_adaptive_sampling:
        column.label(text="No noise threshold: Kiln takes all samples", icon="INFO")


def _denoising(prefix: str) -> dict[str, Draw]:
    switch = f"use_{prefix}denoising"
    rows = {"input_passes": "Passes", "prefilter": "Prefilter", "quality": "Quality"}
    rows |= {"start_sample": "Start Sample"} if prefix else {}

    def draw_header(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
        panel.layout.prop(context.scene.cycles, switch, text="")

    def draw(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
        column, cycles = _column(panel), context.scene.cycles
        column.active = getattr(cycles, switch)
        for name, text in (rows | {"use_gpu": "Use GPU"}).items():
            column.prop(cycles, f"{prefix}denoising_{name}", text=text)

    return {"draw": draw, "draw_header": draw_header}


OWN_DRAWING: dict[str, dict[str, Draw]] = {
    "CYCLES_RENDER_PT_sampling_viewport": {"draw": _draw_viewport},
    "CYCLES_RENDER_PT_sampling_viewport_denoise": _denoising("preview_"),
    "CYCLES_RENDER_PT_sampling_render": {"draw": _draw_render},
    "CYCLES_RENDER_PT_sampling_render_denoise": _denoising(""),
}
