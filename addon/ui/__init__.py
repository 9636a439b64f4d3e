"""Panels, menus and operators."""

from . import operators, panels, status

_PARTS = (operators, status, panels)


def register() -> None:
    for part in _PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(_PARTS):
        part.unregister()
