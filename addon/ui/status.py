"""The top of the Render tab: the device and the last error."""

import bpy

from .. import labels
from ..package import ENGINE_ID, MODULE
from ..preferences import device_request
from ..render import outcome


def _draw_device(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    if context.engine != ENGINE_ID:
        return
    layout, latest = panel.layout, outcome.latest
    split = layout.split(factor=0.4)
    name = split.row()
    name.alignment = "RIGHT"
    name.label(text="Device")
    device = device_request()
    text = "Automatic" if device == "auto" else device.upper()
    split.operator("preferences.addon_show", text=text, icon="PREFERENCES").module = MODULE
    if not hasattr(context.scene, "cycles"):
        labels.paragraph(layout, context, "Kiln needs the Cycles add-on for its settings.", "ERROR")
    if latest.notice:
        labels.paragraph(layout, context, latest.notice, "INFO")
    if latest.error:
        box = layout.box()
        labels.paragraph(box, context, latest.error, "CANCEL")
        if latest.crash_file:
            button = box.operator("wm.path_open", text="Show the .kiln File", icon="FILE_FOLDER")
            button.filepath = str(latest.crash_file.parent)


def _draw_pause(header: bpy.types.Header, context: bpy.types.Context) -> None:
    space, cycles = context.space_data, getattr(context.scene, "cycles", None)
    has_stock_button = hasattr(space.region_3d, "pause_render")
    if (
        context.engine == ENGINE_ID
        and space.shading.type == "RENDERED"
        and cycles
        and not has_stock_button
    ):
        header.layout.prop(
            cycles, "preview_pause", icon="PLAY" if cycles.preview_pause else "PAUSE", text=""
        )


def register() -> None:
    bpy.types.RENDER_PT_context.append(_draw_device)
    bpy.types.VIEW3D_HT_header.append(_draw_pause)


def unregister() -> None:
    bpy.types.VIEW3D_HT_header.remove(_draw_pause)
    bpy.types.RENDER_PT_context.remove(_draw_device)
