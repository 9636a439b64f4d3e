"""Undoes a race in Blender that can forbid Python's timers to write, for good.

Blender keeps one flag for all threads, which it saves before each callback and restores after it.
A render thread that enters Python while a panel is being drawn saves "forbidden", and restores that
when the render ends.
"""

import threading

import bpy


class _Unregistered:
    pass


def is_allowed():
    try:
        bpy.utils.unregister_class(_Unregistered)  # It fails either way, so it changes nothing.
    except RuntimeError as error:
        return "readonly state" not in str(error)
    raise AssertionError("Blender unregistered a class that is not its own")


class _Straddler(bpy.types.Operator):
    bl_idname = bl_label = "test.straddle"
    action = None

    @classmethod
    def poll(cls, _context):
        cls.action()
        return False


def _keep_flag_of(run_callback):
    """Another thread saves the flag within the callback, and restores it once that has returned."""
    entered, returned = threading.Event(), threading.Event()
    thread = threading.Thread(target=bpy.ops.test.straddle.poll)

    def start():
        _Straddler.action = lambda: (entered.set(), returned.wait())
        thread.start()
        entered.wait()

    run_callback(start)
    returned.set()
    thread.join()


def _in_update(action):
    _Straddler.action = action
    bpy.context.window_manager.test_write_access = True  # Its properties can always be written.


def _in_poll(action):
    _Straddler.action = action
    bpy.ops.test.straddle.poll()


def register():
    bpy.utils.register_class(_Straddler)
    update = bpy.props.BoolProperty(update=lambda _self, _context: _Straddler.action())
    bpy.types.WindowManager.test_write_access = update


def allow():
    if not is_allowed():
        _keep_flag_of(_in_update)


def forbid():
    _keep_flag_of(_in_poll)
