"""Kiln as a Blender render engine."""

from . import denoising_panel, jobs, jobs_panel, preferences, render, runtime, ui

_PARTS = (preferences, jobs, runtime, render, ui, denoising_panel, jobs_panel)


def register() -> None:
    for part in _PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(_PARTS):
        part.unregister()
