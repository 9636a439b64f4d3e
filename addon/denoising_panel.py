"""The panel of what Kiln's denoising does beyond Cycles'."""

import bpy

from .render_panel import RenderPanel


class KILN_PT_denoising(RenderPanel, bpy.types.Panel):
    bl_label = "Kiln Denoising"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and hasattr(context.scene, "cycles")

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings, cycles = self.layout, context.scene.kiln, context.scene.cycles
        layout.use_property_split = True
        layout.use_property_decorate = False
        column = layout.column()
        column.active = cycles.use_denoising and cycles.use_adaptive_sampling
        column.prop(settings, "steer_by_denoiser")
        if settings.steer_by_denoiser and not column.active:
            column.label(text="Needs Denoise and Noise Threshold", icon="INFO")
        layout.prop(settings, "temporal_denoising")


register, unregister = bpy.utils.register_classes_factory((KILN_PT_denoising,))
