"""Exporting a .kiln file."""

import bpy
from bpy_extras.io_utils import ExportHelper

from ..render import dry_run, outcome
from ..sync.scene import SceneSync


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
        warnings: list[str] = []

        def save(sync: SceneSync) -> None:
            sync.scene.save(path)
            warnings.extend(difference.message for difference in sync.target.differences())

        try:
            dry_run.run(context, save)
        except RuntimeError as error:
            self.report({"ERROR"}, dry_run.reason_of(error))
            return {"CANCELLED"}
        outcome.latest = outcome.Outcome(outcome.latest.notice, tuple(warnings))
        for warning in warnings:
            self.report({"WARNING"}, f"Kiln: {warning}")
        return {"FINISHED"}


def _export_menu(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator(KILN_OT_export.bl_idname, text="Kiln Scene (.kiln)")


def register() -> None:
    bpy.utils.register_class(KILN_OT_export)
    bpy.types.TOPBAR_MT_file_export.append(_export_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(_export_menu)
    bpy.utils.unregister_class(KILN_OT_export)
