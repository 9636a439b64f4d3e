"""A folder with a small Debian 13 in it, for programs that the machine's own release may lack."""

import hashlib
import os
import shutil
import tempfile
import urllib.request
from collections.abc import Sequence
from pathlib import Path

from setup.toolbox import SetupError, output_of, run

SUITE = "trixie"


def mirrors() -> list[str]:
    """Debian's, as apt knows them. Ubuntu's apt knows none."""
    return output_of("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()


def download(address: str, checksum: str) -> bytes:
    """A file from a mirror, which must have this SHA-256."""
    try:
        with urllib.request.urlopen(address, timeout=60) as response:
            data: bytes = response.read()
    except OSError as error:
        raise SetupError(f"cannot download {address}: {error}") from error
    if hashlib.sha256(data).hexdigest() != checksum:
        raise SetupError(f"{address} is not the file that Debian lists")
    return data


def install_root(root: Path, packages: Sequence[str]) -> None:
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "LC_ALL=C", "apt-get", "-qq", "--yes"]
    apt += ["-oDpkg::Use-Pty=0", "-oDpkg::Options::=--force-unsafe-io"]
    try:
        debootstrap = shutil.which("debootstrap") or "/usr/sbin/debootstrap"
        run(*sudo, debootstrap, "--variant=minbase", SUITE, root, *mirrors()[:1])
        # The root must reach the mirror in the same way as this machine.
        run(*sudo, "cp", "/etc/hosts", root / "etc/hosts")
        with tempfile.NamedTemporaryFile("w") as proxies:
            proxies.write(output_of("apt-config", "dump", "Acquire::http", "Acquire::https") + "\n")
            proxies.flush()
            run(*sudo, "cp", proxies.name, root / "etc/apt/apt.conf.d/90host")
        run(*sudo, "chroot", root, *apt, "update")
        run(*sudo, "chroot", root, *apt, "install", "--no-install-recommends", *packages)
        run(*sudo, "chroot", root, *apt, "clean")
    finally:
        if sudo and root.exists():  # The user must be able to delete their own cache.
            run(*sudo, "chown", "-R", "--no-dereference", f"{os.getuid()}:{os.getgid()}", root)
