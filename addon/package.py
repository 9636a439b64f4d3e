"""The compiled parts that the extension carries."""

import os
from functools import cache
from pathlib import Path

import bpy

from . import binding as kiln

ENGINE_ID = "KILN"
MODULE = __package__ or ""
_ROOT = Path(__file__).parent


@cache
def library() -> kiln.Library:
    """Raises OSError when it cannot be loaded."""
    worker = _ROOT / "bin/kiln"
    if not os.access(worker, os.X_OK):  # Installing an extension drops the executable bit.
        worker.chmod(0o755)
    return kiln.Library(_ROOT / "lib/libkiln.so")


def user_folder() -> Path:
    return Path(bpy.utils.extension_path_user(MODULE, create=True))
