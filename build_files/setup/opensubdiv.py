"""The source of OpenSubdiv, which CMake compiles into the engine for every system."""

import io
import tarfile
from pathlib import Path

from setup.debian_root import download, mirrors
from setup.toolbox import provide

_FOLDER = "opensubdiv-3.6.0"
_ARCHIVE = "pool/main/o/opensubdiv/opensubdiv_3.6.0.orig.tar.xz"
_CHECKSUM = "09dcab919207361addeba64792e9ebd07dae65881ef205a75be68b087989434e"
_DEBIAN = "https://deb.debian.org/debian/"


def _install(folder: Path) -> None:
    data = download([*mirrors(), _DEBIAN][0] + _ARCHIVE, _CHECKSUM)
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        # The rest is mostly the manual's pictures.
        code = [each for each in archive if each.name.startswith(f"{_FOLDER}/opensubdiv/")]
        archive.extractall(folder, code)


def opensubdiv() -> Path:
    return provide(_FOLDER, _install, _FOLDER) / _FOLDER
