"""Text for people."""

import textwrap

import bpy

from . import binding as kiln


def memory(size_bytes: int) -> str:
    mebibytes = size_bytes / 2**20
    return f"{mebibytes:.0f} MiB" if mebibytes < 1024 else f"{mebibytes / 1024:.1f} GiB"


def duration(seconds: float) -> str:
    minutes, whole_seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{whole_seconds:02}" if hours else f"{minutes}:{whole_seconds:02}"


def cpu_notice(device: kiln.Device) -> str:
    """Empty unless the CPU is standing in for a GPU."""
    return f"Rendering on the CPU: {device.why_cpu}" if device.why_cpu else ""


def device_name(device: kiln.Device) -> str:
    count = device.id.count(",") + 1
    if count > 1:
        return f"{count} devices"
    return "CPU" if device.id == "cpu" else device.name


def paragraph(
    layout: bpy.types.UILayout, context: bpy.types.Context, text: str, icon: str = "NONE"
) -> None:
    """A label cuts long text short, so this wraps it to the region."""
    columns = int(context.region.width / (context.preferences.system.ui_scale or 1) / 5.8) - 11
    column = layout.column(align=True)
    column.scale_y = 0.8
    for source_line in text.splitlines():
        for line in textwrap.wrap(source_line, max(columns, 20)) or [""]:
            column.label(text=line, icon=icon, translate=False)
            icon = "NONE" if icon == "NONE" else "BLANK1"
