"""Debian 13's Blender 4.3, with Mesa, for the tests that need a program and a window."""

import shlex
from pathlib import Path

from setup.debian_root import SUITE, install_root
from setup.toolbox import provide

PACKAGES = ["blender", "python3-numpy", "libgl1", "libegl1", "libgl1-mesa-dri"]
LIBRARIES = "usr/lib/x86_64-linux-gnu"

# Programs start through the root's own loader, not in a chroot: that needs no privileges, leaves
# every path as the tests know it, and lets Kiln's worker run on the system that it was built for.
LAUNCHER = """\
#!/bin/sh
root={root}
libraries="$root/{libraries}"
export BLENDER_SYSTEM_RESOURCES="$root/usr/share/blender" BLENDER_SYSTEM_PYTHON="$root/python"
export LIBGL_DRIVERS_PATH="$libraries/dri"
export __EGL_VENDOR_LIBRARY_DIRS="$root/usr/share/glvnd/egl_vendor.d"
path="$libraries:$libraries/blas:$libraries/lapack:$libraries/pulseaudio:$root/usr/lib"
path="$path${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}"
exec "$libraries/ld-linux-x86-64.so.2" --library-path "$path" "$root/usr/bin/{program}" "$@"
"""


def write_launcher(path: Path, root: Path, program: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        LAUNCHER.format(root=shlex.quote(str(root)), libraries=LIBRARIES, program=program)
    )
    path.chmod(0o755)


def add_launchers(root: Path) -> None:
    write_launcher(root / "blender", root, "blender")
    # Blender installs extensions with a Python process of their own.
    python = (root / "usr/bin/python3").readlink().name
    write_launcher(root / "python/bin" / python, root, python)
    (root / "python/lib").symlink_to("../usr/lib")


def debian_blender() -> Path:
    def install(root: Path) -> None:
        install_root(root, PACKAGES)
        add_launchers(root)

    return provide(f"debian-{SUITE}", install, "blender") / "blender"
