"""The compiled parts that the extension carries."""

import tomllib
from functools import cache
from pathlib import Path

import bpy

from . import binding as kiln

ENGINE_ID = "KILN"
MODULE = __package__ or ""


@cache
def library() -> kiln.Library:
    """Raises OSError when it cannot be loaded."""
    folder = Path(__file__).parent
    loaded = kiln.Library(folder / "lib" / kiln.installed.LIBRARY_FILE)
    version = tomllib.loads((folder / "blender_manifest.toml").read_text("utf-8"))["version"]
    if loaded.version != version:  # A process keeps the library that it loaded first.
        raise OSError(
            f"Restart Blender to finish the change from Kiln {loaded.version} to {version}"
        )
    return loaded


def user_folder() -> Path:
    if not MODULE.startswith("bl_ext."):  # The wheel's add-on is in no repository.
        return Path(bpy.utils.user_resource("DATAFILES", path="kiln", create=True))
    return Path(bpy.utils.extension_path_user(MODULE, create=True))
