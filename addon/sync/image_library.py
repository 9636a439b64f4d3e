"""What the OpenImageIO behind Kiln's image module can do, where only Blender's can do the rest."""

from pathlib import Path

# Otherwise the build took the system's, which may be as old as OpenImageIO 2.4.
IS_IN_EXTENSION = any(
    (Path(__file__).parents[1] / "lib/kiln" / folder).is_dir()
    for folder in ("openimageio", "third_party/OpenImageIO")
)

NEWEST_CTF_VERSION = (2, 5) if IS_IN_EXTENSION else (2, 1)
KEEPS_WEBP_ALPHA_STRAIGHT = IS_IN_EXTENSION
