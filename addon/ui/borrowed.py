"""Makes Kiln's clone of a Cycles panel: its layout, less the settings that would do nothing."""

from collections.abc import Callable
from typing import Any

import bpy

from ..package import ENGINE_ID
from .honoured import is_honoured

Draw = Callable[[Any, Any], None]
_SUBLAYOUTS = {"row", "column", "split", "box", "grid_flow", "column_flow"}
_COPIED = (
    "bl_label",
    "bl_space_type",
    "bl_region_type",
    "bl_context",
    "bl_category",
    "bl_options",
    "bl_order",
    "bl_translation_context",
)


class _StandIn:
    """Behaves as the original does, but for the attributes that it is given."""

    def __init__(self, original: Any, **replaced: Any) -> None:
        vars(self).update(replaced, _original=original)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._original, name, value)


class FilteredLayout(_StandIn):
    def __getattr__(self, name: str) -> Any:
        found = getattr(self._original, name)
        if name in _SUBLAYOUTS:
            return lambda *args, **options: FilteredLayout(found(*args, **options))
        return found

    def prop(self, owner: bpy.types.bpy_struct, name: str, **options: Any) -> None:
        if is_honoured(owner, name):
            self._original.prop(owner, name, **options)


def clone_name(name: str) -> str:
    return "KILN_" + name.replace("CYCLES_", "")


def _as_cycles(context: bpy.types.Context) -> Any:
    return _StandIn(context, engine="CYCLES")


def _filtered(panel: Any, method: str) -> Draw:
    def filtered_draw(self: bpy.types.Panel, context: bpy.types.Context) -> None:
        # The original's class stands in for its instance, since it draws with helpers of its own.
        instance = _StandIn(panel, layout=FilteredLayout(self.layout))
        getattr(panel, method)(instance, _as_cycles(context))

    return filtered_draw


def clone(panel: Any, cloned: set[str], **own: Draw) -> Any:
    """`cloned` names the panels that have clones already. `own` replaces drawing methods."""

    def poll(_cls: type, context: bpy.types.Context) -> bool:
        is_ours = context.engine == ENGINE_ID and hasattr(context.scene, "cycles")
        if not is_ours or not hasattr(panel, "poll"):
            return is_ours
        scene = _StandIn(context.scene, render=_StandIn(context.scene.render, engine="CYCLES"))
        return bool(panel.poll(_StandIn(context, engine="CYCLES", scene=scene)))

    members = {name: getattr(panel, name) for name in _COPIED if hasattr(panel, name)}
    if parent := getattr(panel, "bl_parent_id", ""):
        members["bl_parent_id"] = clone_name(parent) if parent in cloned else parent
    for name in ("draw", "draw_header", "draw_header_preset"):
        if hasattr(panel, name):
            members[name] = _filtered(panel, name)
    members |= own | {"poll": classmethod(poll)}
    return type(clone_name(panel.__name__), (bpy.types.Panel,), members)
