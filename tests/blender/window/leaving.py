"""Ways to leave while F12 and a viewport are rendering. Each ends its Blender."""

import bpy
import write_access
from inside import ADDON, RED, addon, tile
from processes import workers
from screen import View, f12_under_way, start_window, until

assert start_window  # Each begins with it.


def quit_during_renders(scene):
    tile(RED)
    scene.cycles.samples, scene.cycles.preview_samples = 1 << 24, 0
    view = View().start()
    yield from view.shows(RED)
    yield from f12_under_way()
    assert bpy.app.is_job_running("RENDER")
    print("workers:", *workers(), flush=True)


def disable_during_renders(scene):
    yield from quit_during_renders(scene)
    engine = addon("render.engine").KilnEngine
    bpy.ops.preferences.addon_disable(module=ADDON)
    yield from until(lambda: not bpy.app.is_job_running("RENDER"), "F12 to stop")
    yield from until(lambda: not workers(), "the workers to end")
    yield from until(lambda: not engine.is_registered, "the engine to go")
    yield from View().redrawn()


def disable_while_timers_may_not_write(scene):
    yield from quit_during_renders(scene)
    module = addon("render.engine")
    try_to_unregister, answers = module._unregister_when_idle, []

    def forbidden_once():
        if answers or module.is_rendering():
            return try_to_unregister()
        write_access.forbid()
        answers.append((write_access.is_allowed(), try_to_unregister()))
        return answers[0][1]

    module._unregister_when_idle = forbidden_once
    bpy.ops.preferences.addon_disable(module=ADDON)
    yield from until(lambda: not module.KilnEngine.is_registered, "the engine to go")
    assert answers == [(False, 1.0)]
