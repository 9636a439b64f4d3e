"""Exporting a .kiln file, and listing what will differ from Cycles."""

import bpy
from bpy_extras.io_utils import ExportHelper

from ..render import dry_run, outcome
from ..sync.scene import SceneSync


def _run_dry(
    operator: bpy.types.Operator, context: bpy.types.Context, action: dry_run.Action
) -> set[str]:
    def act_and_warn(sync: SceneSync) -> None:
        action(sync)
        warnings.extend(sync.target.warnings() + sync.unsupported_nodes())

    warnings: list[str] = []
    try:
        dry_run.run(context, act_and_warn)
    except RuntimeError as error:
        operator.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
        return {"CANCELLED"}
    outcome.latest = outcome.Outcome(outcome.latest.notice, tuple(warnings))
    for warning in warnings:
        operator.report({"WARNING"}, f"Kiln: {warning}")
    return {"FINISHED"}


class KILN_OT_export(bpy.types.Operator, ExportHelper):
    """Save this frame of this view layer as a file that the kiln command renders without Blender"""

    bl_idname = "kiln.export"
    bl_label = "Export Kiln Scene"
    filename_ext = ".kiln"

    filter_glob: bpy.props.StringProperty(default="*.kiln", options={"HIDDEN"})  # type: ignore[valid-type]

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return dry_run.is_possible()

    def execute(self, context: bpy.types.Context) -> set[str]:
        path = bpy.path.abspath(self.filepath)
        return _run_dry(self, context, lambda sync: sync.scene.save(path))


class KILN_OT_check_scene(bpy.types.Operator):
    """List what in this view layer Kiln would render differently from Cycles, without rendering"""

    bl_idname = "kiln.check_scene"
    bl_label = "Check Scene"

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return dry_run.is_possible()

    def execute(self, context: bpy.types.Context) -> set[str]:
        return _run_dry(self, context, lambda _sync: None)


def _export_menu(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator(KILN_OT_export.bl_idname, text="Kiln Scene (.kiln)")


_register, _unregister = bpy.utils.register_classes_factory((KILN_OT_export, KILN_OT_check_scene))


def register() -> None:
    _register()
    bpy.types.TOPBAR_MT_file_export.append(_export_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(_export_menu)
    _unregister()
