"""Panels, menus and operators."""

from . import command, operators, panels, report, status, withheld

_PARTS = (operators, command, status, report, panels, withheld)


def register() -> None:
    for part in _PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(_PARTS):
        part.unregister()
