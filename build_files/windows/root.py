"""Debian 13's mingw-w64 and Wine, and the way to run them on any Linux."""

import os
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from checks.style import ROOT
from setup.debian_root import SUITE, install_root
from setup.toolbox import SetupError, provide, tools_folder

PACKAGES = [
    *("g++-mingw-w64-ucrt64", "wine", "wine64", "cmake", "ninja-build", "ccache", "git", "python3"),
    *("dpkg-dev", "nasm", "googletest", "libcli11-dev", "nlohmann-json3-dev", "libxxhash-dev"),
    *("robin-map-dev", "libboost-dev"),
]
TOOLCHAIN_FILE = ROOT / "build_files/cmake/WindowsToolchain.cmake"

# Only the root's programs replace the machine's, so every other path means what it means outside.
# That includes /sys: without it Wine finds no processors, and thread pools flood the machine.
LAUNCHER = """\
#!/bin/sh
root={root}
for part in usr etc/alternatives etc/ld.so.cache etc/apt var/lib/apt var/cache/apt var/lib/dpkg; do
  if [ -e "/$part" ]; then set -- --bind "$root/$part" "/$part" "$@"; fi
done
export WINEPREFIX={prefix} WINEDEBUG="${{WINEDEBUG--all}}" LC_ALL=C.UTF-8
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d"
exec bwrap --dev-bind / / --setenv PATH /usr/bin --unsetenv DISPLAY --unsetenv LD_LIBRARY_PATH "$@"
"""


def launcher() -> Path:
    """A program that runs its arguments, a command, with the root's programs."""
    root = provide(f"debian-{SUITE}-windows", lambda folder: install_root(folder, PACKAGES), "usr")
    prefix = tools_folder() / "wine"
    text = LAUNCHER.format(root=shlex.quote(str(root)), prefix=shlex.quote(str(prefix)))
    path = root / "enter"
    if not path.exists() or path.read_text() != text:
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_text(text)
        draft.chmod(0o755)
        draft.replace(path)
    return path


@contextmanager
def wine_session() -> Iterator[None]:
    """Keeps Wine's server running, which takes seconds to start and would hold a caller's pipes."""
    quiet = subprocess.DEVNULL
    (tools_folder() / "wine").mkdir(exist_ok=True)
    # It fails if one runs already. This one stays for ten seconds after its last program.
    subprocess.run([launcher(), "wineserver", "-p10"], stdout=quiet, stderr=quiet, check=False)
    with subprocess.Popen(
        [launcher(), "wine", "cmd"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=quiet
    ) as shell:
        assert shell.stdout
        if not shell.stdout.readline():  # Its greeting comes once Wine is set up.
            raise SetupError(f"Wine does not start; try `{launcher()} wine cmd`")
        yield
