"""Kiln as a Blender render engine."""

from . import preferences, render, runtime, ui

_PARTS = (preferences, runtime, render, ui)


def register() -> None:
    for part in _PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(_PARTS):
        part.unregister()
