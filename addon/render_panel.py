"""What Kiln's own panels of the Render tab share."""

import bpy

from .package import ENGINE_ID


class RenderPanel:
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "render"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.engine == ENGINE_ID
