"""The source of OpenSubdiv, which CMake compiles into the engine for every system."""

import hashlib
import io
import tarfile
import urllib.request
from pathlib import Path

from setup.debian_root import mirrors
from setup.toolbox import SetupError, provide

_FOLDER = "opensubdiv-3.6.0"
_ARCHIVE = "pool/main/o/opensubdiv/opensubdiv_3.6.0.orig.tar.xz"
_CHECKSUM = "09dcab919207361addeba64792e9ebd07dae65881ef205a75be68b087989434e"
_DEBIAN = "https://deb.debian.org/debian/"


def _install(folder: Path) -> None:
    address = [*mirrors(), _DEBIAN][0] + _ARCHIVE
    try:
        with urllib.request.urlopen(address, timeout=60) as response:
            data = response.read()
    except OSError as error:
        raise SetupError(f"cannot download {address}: {error}") from error
    if hashlib.sha256(data).hexdigest() != _CHECKSUM:
        raise SetupError(f"{address} is not the file that Debian lists")
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        # The rest is mostly the manual's pictures.
        code = [each for each in archive if each.name.startswith(f"{_FOLDER}/opensubdiv/")]
        archive.extractall(folder, code)


def opensubdiv() -> Path:
    return provide(_FOLDER, _install, _FOLDER) / _FOLDER
