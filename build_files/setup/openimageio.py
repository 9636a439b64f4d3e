"""OpenImageIO as its makers build it: two libraries that hold OpenColorIO and every codec.

The wheel has the libraries, and the source archive of the same release has their headers.
"""

import re
import shutil
import tarfile
import tempfile
import zipfile
from pathlib import Path

from setup.toolbox import SetupError, pip, provide, run

VERSION = (3, 2, 3, 0)
RELEASE = ".".join(map(str, VERSION))
# Every Python's wheel has the same libraries, so the one that runs this does not matter.
WHEEL = ("--platform", "manylinux_2_28_x86_64", "--python-version", "3.13")
# The headers include those of fmt, which is no part of the libraries' binary interface.
FMT_HEADERS = Path("/usr/include/fmt")
# What the wheel's build filled into oiioversion.h.
BUILD_SETTINGS = {
    "PROJECT_VERSION_MAJOR": VERSION[0],
    "PROJECT_VERSION_MINOR": VERSION[1],
    "PROJECT_VERSION_PATCH": VERSION[2],
    "PROJECT_VERSION_TWEAK": VERSION[3],
    "PROJECT_VERSION_RELEASE_TYPE": "",
    "PROJ_NAMESPACE": "OpenImageIO",
    "PROJ_VERSION_NAMESPACE": "v{}_{}".format(*VERSION),
    "OIIO_USE_COMPILED_FMT_VALUE": 0,
    "Imath_VERSION_MAJOR": 3,
    "Imath_VERSION_MINOR": 2,
    "CMAKE_CXX_STANDARD": 17,
}


def _download(folder: Path, *options: str) -> Path:
    run(*pip("download", "--quiet", "--no-deps", "-d", folder, *options, f"OpenImageIO=={RELEASE}"))
    return next(folder.iterdir())


def _write(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)


def _unpack_libraries(wheel: Path, folder: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            if found := re.search(r"/((lib|licenses)/[^/]+)$", name):
                _write(folder / found[1], archive.read(name))


def _unpack_headers(source: Path, folder: Path) -> None:
    with tarfile.open(source) as archive:
        for member in archive:
            found = re.search(r"/src/(include/OpenImageIO/(detail/)?[^/]+)$", member.name)
            if found and (file := archive.extractfile(member)):
                _write(folder / found[1], file.read())
    headers = folder / "include/OpenImageIO"
    text = (headers / "oiioversion.h.in").read_text(encoding="utf-8")
    text = re.sub(r"@(\w+)@", lambda found: str(BUILD_SETTINGS[found[1]]), text)
    _write(
        headers / "oiioversion.h", re.sub(r"#cmakedefine01 (\w+)", r"#define \1 0", text).encode()
    )
    shutil.copytree(FMT_HEADERS, headers / "detail/fmt")


def openimageio() -> Path:
    """A folder for the CMake option KILN_OPENIMAGEIO."""

    def install(folder: Path) -> None:
        if not FMT_HEADERS.is_dir():
            raise SetupError(f"OpenImageIO needs the headers of fmt 9 or later, in {FMT_HEADERS}")
        with tempfile.TemporaryDirectory() as downloads:
            wheel = _download(Path(downloads, "wheel"), "--only-binary", ":all:", *WHEEL)
            source = _download(Path(downloads, "source"), "--no-binary", "OpenImageIO")
            _unpack_libraries(wheel, folder)
            _unpack_headers(source, folder)

    return provide(f"openimageio-{RELEASE}", install)
