"""What the wheel adds to the bindings: the library, the command and Blender's add-on."""

import os
import signal
import sys
from pathlib import Path

LIBRARY_FILE = "kiln.dll" if sys.platform == "win32" else "libkiln.so"
_ADDON = Path(__file__).with_name("addon")
_MODULE = f"{__package__}.addon"


def library_path() -> str:
    """The wheel's library, or else a name for the system to look for."""
    return str(_ADDON / "lib" / LIBRARY_FILE) if _ADDON.is_dir() else LIBRARY_FILE


def run_command() -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(_ADDON / "bin/kiln", ["kiln", *sys.argv[1:]])


def enable() -> None:
    """Makes the render engine "KILN" available in bpy, also after files and factory settings load.

    It needs no profile, and does nothing where Kiln's extension is enabled already.
    """
    import bpy  # The rest of the bindings work without Blender.

    _enable_addon()
    # Loading the factory settings disables every add-on.
    if _enable_addon not in bpy.app.handlers.load_post:
        bpy.app.handlers.load_post.append(bpy.app.handlers.persistent(_enable_addon))


def _enable_addon(*_: object) -> None:
    import addon_utils
    import bpy

    def raise_it(error: Exception) -> None:
        raise error

    engines = bpy.types.RenderEngine.__subclasses__()
    if any(getattr(each, "bl_idname", "") == "KILN" and each.is_registered for each in engines):
        return
    if not _ADDON.is_dir():
        raise ImportError("These bindings come without the add-on. Install the wheel kiln-render.")
    addon_utils.enable(_MODULE, default_set=True, persistent=True, handle_error=raise_it)
