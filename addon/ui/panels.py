"""Gives Kiln the panels that Blender shows under Cycles."""

from collections.abc import Iterator
from typing import Any

import bpy
from cycles import ui as cycles_ui  # It imports even while the Cycles add-on is disabled.

from ..package import ENGINE_ID
from .borrowed import clone
from .honoured import PANELS
from .own_drawing import OWN_DRAWING

clones: list[Any] = []
_shared: list[set[str]] = []


def _subclasses(base: Any) -> Iterator[Any]:
    for subclass in base.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)


def _stock_panels() -> dict[str, Any]:
    """Those of Blender's own that show under Cycles."""
    named = [
        p for p in _subclasses(bpy.types.Panel) if "CYCLES" in getattr(p, "COMPAT_ENGINES", ())
    ]
    found = [*named, *cycles_ui.get_panels()]
    return {p.__name__: p for p in found if p.__module__.startswith("bl_ui")}


def register() -> None:
    stock = _stock_panels()
    originals = [stock[name] for name in PANELS if name in stock]
    originals += [panel for panel in cycles_ui.classes if panel.__name__ in PANELS]  # In its order.
    cloned: set[str] = set()
    for panel in originals:
        clones.append(clone(panel, cloned, **OWN_DRAWING.get(panel.__name__, {})))
        bpy.utils.register_class(clones[-1])
        cloned.add(panel.__name__)
    for name in stock.keys() - cloned:
        _shared.append(stock[name].COMPAT_ENGINES)
        _shared[-1].add(ENGINE_ID)


def unregister() -> None:
    while _shared:
        _shared.pop().discard(ENGINE_ID)
    while clones:
        bpy.utils.unregister_class(clones.pop())
