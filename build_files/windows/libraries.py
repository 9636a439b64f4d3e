"""Builds libraries with mingw-w64, which cannot link their makers' builds for Windows."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from setup.toolbox import SetupError, provide, run, tools_folder
from windows.recipes import HEADERS, Library
from windows.root import TOOLCHAIN_FILE, launcher

LICENCE_FILES = ("LICEN[CS]E*", "COPYING*", "THIRD-PARTY*", "README.ijg")


def prefix() -> Path:
    return tools_folder() / "windows-libraries/prefix"


def _link_headers() -> None:
    """The compiler must not see the rest of /usr/include, which is Linux's."""
    for name in HEADERS:
        link = prefix() / name
        link.parent.mkdir(parents=True, exist_ok=True)
        if not link.is_symlink():
            link.symlink_to(Path("/usr", name))


def _edit(library: Library, source: Path) -> None:
    for name, old, new in library.edits:
        text = (source / name).read_text(encoding="utf-8")
        if old not in text:
            raise SetupError(f"{name} of {library.name} no longer holds {old!r}")
        (source / name).write_text(text.replace(old, new), encoding="utf-8")
    for name, replacement in library.replaced:
        shutil.copy(Path(__file__).with_name("overrides") / replacement, source / name)


def _keep_licences(library: Library, source: Path) -> None:
    folder = prefix() / "licenses" / library.name
    folder.mkdir(parents=True, exist_ok=True)
    for pattern in (*LICENCE_FILES, *library.licences):
        for file in source.glob(pattern):
            if file.is_file():
                shutil.copy(file, folder / "_".join(file.relative_to(source).parts))
    if not any(folder.iterdir()):
        raise SetupError(f"the source of {library.name} has no licence where others do")


def _install(library: Library, jobs: int, marker: Path) -> None:
    options = {
        "CMAKE_TOOLCHAIN_FILE": TOOLCHAIN_FILE,
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_INSTALL_PREFIX": prefix(),
        "CMAKE_PREFIX_PATH": prefix(),
        "CMAKE_C_FLAGS_RELEASE": "-O2 -DNDEBUG -w",
        "CMAKE_CXX_FLAGS_RELEASE": f"{library.flags.format(prefix=prefix())} -DNDEBUG -w",
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "BUILD_SHARED_LIBS": "OFF",
        "BUILD_TESTING": "OFF",
    }
    flags = [f"-D{name}={value}" for name, value in options.items()]
    flags += [f"-D{option.format(prefix=prefix())}" for option in library.options.split()]
    with tempfile.TemporaryDirectory() as scratch:
        source = library.source.unpack(Path(scratch)) / library.folder
        _edit(library, source)
        build = Path(scratch, "build")
        quietly = ("-Wno-dev", "--log-level=ERROR", "--no-warn-unused-cli")
        run(launcher(), "cmake", "-GNinja", "-S", source, "-B", build, *quietly, *flags)
        # With ccache, a build that was broken off does not start from nothing.
        ninja = ("ninja", "--quiet", "-C", build, f"-j{jobs}", "-k0")
        run(launcher(), "env", f"CCACHE_BASEDIR={scratch}", *ninja)
        run(launcher(), "cmake", "--install", build)
        _keep_licences(library, source)
    marker.mkdir()


def build_libraries(libraries: Iterable[Library], jobs: int) -> Path:
    """Returns their prefix. Each is built once for each recipe."""
    _link_headers()
    for library in libraries:
        digest = hashlib.sha256(repr(library).encode()).hexdigest()[:8]
        provide(f"windows-libraries/{library.name}-{digest}", partial(_install, library, jobs))
    return prefix()
