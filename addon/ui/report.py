"""The compatibility report's panel and operators."""

from itertools import groupby
from pathlib import Path

import bpy

from .. import binding as kiln
from .. import labels
from ..background import redraw_after_render
from ..render import dry_run, outcome, report
from ..render_panel import RenderPanel
from .reveal import reveal

MAX_SHOWN = 50
_ICONS = {"OBJECT": "OBJECT_DATA", "MATERIAL": "MATERIAL", "LIGHT": "LIGHT", "WORLD": "WORLD"}


class KILN_OT_check_scene(bpy.types.Operator):
    """List what Kiln would render differently from Cycles, in all view layers, before rendering"""

    bl_idname = "kiln.check_scene"
    bl_label = "Check Scene"

    filepath: bpy.props.StringProperty(  # type: ignore[valid-type]
        description="Also save the report here, as JSON", options={"SKIP_SAVE"}
    )
    animation: bpy.props.BoolProperty(  # type: ignore[valid-type]
        description="Check every frame, not only the current one", options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return dry_run.is_possible()

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            entries = report.check([context.scene], self.animation)
            messages = tuple(dict.fromkeys(entry.difference.message for entry in entries))
            outcome.latest = outcome.Outcome(outcome.latest.notice, messages)
            outcome.report, outcome.is_checked = entries, True
            if self.filepath:
                report.save(entries, Path(bpy.path.abspath(self.filepath)))
        except (OSError, kiln.KilnError) as error:
            self.report({"ERROR"}, f"Kiln: {error}")
            return {"CANCELLED"}
        for message in messages:
            self.report({"WARNING"}, f"Kiln: {message}")
        return {"FINISHED"}


class KILN_OT_select_difference(bpy.types.Operator):
    """Select the objects that this concerns, and show its node in the shader editor"""

    bl_idname = "kiln.select_difference"
    bl_label = "Select"
    bl_options = {"UNDO"}

    index: bpy.props.IntProperty(min=0, description="Its place in the latest report")  # type: ignore[valid-type]

    def execute(self, context: bpy.types.Context) -> set[str]:
        entries = outcome.report
        if self.index < len(entries) and reveal(context, entries[self.index]):
            return {"FINISHED"}
        self.report({"WARNING"}, "Kiln: it is not in this view layer; check the scene again")
        return {"CANCELLED"}


def _heading(entry: report.Entry) -> tuple[str, str]:
    block = entry.difference.object or entry.difference.material
    return (_ICONS[block.type], block.name) if block else ("SCENE_DATA", entry.scene)


def _draw_entry(
    layout: bpy.types.UILayout, context: bpy.types.Context, index: int, entry: report.Entry
) -> None:
    found = entry.difference
    labels.paragraph(layout, context, found.message, "ERROR")
    if entry.objects or found.node:
        names = [block.name for block in entry.objects[:1]] + ([found.node] if found.node else [])
        if len(entry.objects) > 1:
            names[0] += f" and {len(entry.objects) - 1} more"
        layout.operator(
            KILN_OT_select_difference.bl_idname,
            text=" > ".join(names),
            translate=False,
            icon="RESTRICT_SELECT_OFF",
        ).index = index


def _draw_report(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    numbered = sorted(enumerate(outcome.report[:MAX_SHOWN]), key=lambda e: _heading(e[1]))
    for (icon, name), group in groupby(numbered, key=lambda e: _heading(e[1])):
        box = layout.box()
        box.label(text=name, icon=icon, translate=False)
        for index, entry in group:
            _draw_entry(box, context, index, entry)


class KILN_PT_differences(RenderPanel, bpy.types.Panel):
    bl_label = "Differences from Cycles"

    def draw(self, context: bpy.types.Context) -> None:
        layout, warnings = self.layout, outcome.latest.warnings
        text = "Check Again" if outcome.is_checked else "Check Scene"
        redraw_after_render()
        layout.operator(KILN_OT_check_scene.bl_idname, text=text, icon="VIEWZOOM")
        layout.prop(context.scene.kiln, "strict")
        if outcome.is_checked and not outcome.report and not warnings:
            layout.label(text="None found", icon="CHECKMARK")
        _draw_report(layout, context)
        known = {entry.difference.message for entry in outcome.report}
        newer = [warning for warning in warnings or () if warning not in known]
        for warning in newer[:MAX_SHOWN]:
            labels.paragraph(layout, context, warning, "ERROR")
        if hidden := len(outcome.report[MAX_SHOWN:]) + len(newer[MAX_SHOWN:]):
            layout.label(text=f"And {hidden} more; the Info editor has all")


register, unregister = bpy.utils.register_classes_factory(
    (KILN_OT_check_scene, KILN_OT_select_difference, KILN_PT_differences)
)
