"""The panel of `scene.kiln`."""

import bpy

from . import jobs
from .background import is_rendering, redraw_after_render
from .render_panel import RenderPanel
from .sync.common import SyncError


class KILN_OT_delete_checkpoints(bpy.types.Operator):
    """Delete the checkpoints of every frame of this file, so that renders start from nothing"""

    bl_idname = "kiln.delete_checkpoints"
    bl_label = "Delete Checkpoints"

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return not is_rendering()

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_confirm(self, event)

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            folder = jobs.checkpoint_folder(context.scene)
            found = jobs.existing_checkpoints(folder) if folder else []
            for path in found:
                path.unlink()
        except (SyncError, OSError) as error:
            self.report({"ERROR"}, f"Kiln: {error}")
            return {"CANCELLED"}
        self.report({"INFO"}, f"Checkpoints deleted: {len(found)}")
        return {"FINISHED"}


class KILN_PT_long_renders(RenderPanel, bpy.types.Panel):
    bl_label = "Long Renders"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.kiln
        layout.use_property_split = True
        layout.use_property_decorate = False
        layout.prop(settings, "use_checkpoints")
        column = layout.column()
        column.enabled = settings.use_checkpoints
        column.prop(settings, "checkpoint_folder")
        column.prop(settings, "checkpoint_seconds")
        column.operator(KILN_OT_delete_checkpoints.bl_idname, icon="TRASH")
        redraw_after_render()


register, unregister = bpy.utils.register_classes_factory(
    (KILN_OT_delete_checkpoints, KILN_PT_long_renders)
)
