"""What the OpenImageIO behind Kiln's image module can do, where only Blender's can do the rest."""

from pathlib import Path

# Otherwise the build took the system's, which may be as old as OpenImageIO 2.4.
_IS_IN_EXTENSION = (Path(__file__).parents[1] / "lib/kiln/openimageio").is_dir()

NEWEST_CTF_VERSION = (2, 5) if _IS_IN_EXTENSION else (2, 1)
KEEPS_WEBP_ALPHA_STRAIGHT = _IS_IN_EXTENSION
