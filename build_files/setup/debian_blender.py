"""Debian 13's Blender 4.3, with Mesa, for the tests that need a program and a window."""

import os
import shlex
import shutil
import tempfile
from pathlib import Path

from setup.toolbox import output_of, provide, run

SUITE = "trixie"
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


def install_packages(root: Path) -> None:
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    # On Ubuntu apt knows no mirror of Debian, and debootstrap takes its own default.
    mirrors = output_of("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "LC_ALL=C", "apt-get", "-qq", "--yes"]
    apt += ["-oDpkg::Use-Pty=0", "-oDpkg::Options::=--force-unsafe-io"]
    try:
        debootstrap = shutil.which("debootstrap") or "/usr/sbin/debootstrap"
        run(*sudo, debootstrap, "--variant=minbase", SUITE, root, *mirrors.split()[:1])
        # The root must reach the mirror in the same way as this machine.
        run(*sudo, "cp", "/etc/hosts", root / "etc/hosts")
        with tempfile.NamedTemporaryFile("w") as proxies:
            proxies.write(output_of("apt-config", "dump", "Acquire::http", "Acquire::https") + "\n")
            proxies.flush()
            run(*sudo, "cp", proxies.name, root / "etc/apt/apt.conf.d/90host")
        run(*sudo, "chroot", root, *apt, "update")
        run(*sudo, "chroot", root, *apt, "install", "--no-install-recommends", *PACKAGES)
        run(*sudo, "chroot", root, *apt, "clean")
    finally:
        if sudo and root.exists():  # The user must be able to delete their own cache.
            run(*sudo, "chown", "-R", "--no-dereference", f"{os.getuid()}:{os.getgid()}", root)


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
        install_packages(root)
        add_launchers(root)

    return provide(f"debian-{SUITE}", install, "blender") / "blender"
