"""The compiled parts that the extension carries."""

from functools import cache
from pathlib import Path

import bpy

from . import binding as kiln

ENGINE_ID = "KILN"
MODULE = __package__ or ""


@cache
def library() -> kiln.Library:
    """Raises OSError when it cannot be loaded."""
    return kiln.Library(Path(__file__).parent / "lib/libkiln.so")


def user_folder() -> Path:
    return Path(bpy.utils.extension_path_user(MODULE, create=True))
