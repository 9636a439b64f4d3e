"""Downloads that all of a user's checkouts share, in ~/.cache/kiln-tools."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

REQUIREMENTS = Path(__file__).with_name("requirements.txt")
# Pinned, because the kernels' budgets are checked against them.
NVRTC_PACKAGES = {
    "oldest-nvrtc": "nvidia-cuda-nvrtc-cu12==12.0.140",
    "nvrtc-12": "nvidia-cuda-nvrtc-cu12==12.9.86",
    "nvrtc-13": "nvidia-cuda-nvrtc==13.0.88",
}
OLDEST_LINKER = "nvidia-nvjitlink-cu12==12.0.140"
WINDOWS_WHEELS = ("--platform", "win_amd64", "--only-binary", ":all:")


class SetupError(Exception):
    """Its message is all that the user needs to see."""


def say(message: str) -> None:
    print(f"Kiln: {message}", file=sys.stderr, flush=True)


def run(*command: str | Path) -> None:
    """Keeps standard output free for the answers of `tasks.py fetch`."""
    subprocess.run(command, check=True, stdout=sys.stderr)


def output_of(*command: str | Path) -> str:
    """Empty if the program is missing or fails."""
    try:
        return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).strip()
    except (OSError, subprocess.CalledProcessError):
        return ""


def tools_folder() -> Path:
    chosen = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (chosen if chosen.is_absolute() else Path.home() / ".cache") / "kiln-tools"


def provide(name: str, install: Callable[[Path], None], needed: str = ".") -> Path:
    """The tool's folder. It is made anew unless an install finished and `needed` is still in it."""
    folder = tools_folder() / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (folder.parent / f".{folder.name}.lock").open("w") as lock:
        if sys.platform != "win32":  # There the tests come here, but only one at a time.
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        if not ((folder / ".complete").exists() and (folder / needed).exists()):
            say(f"installing {folder}")
            shutil.rmtree(folder, ignore_errors=True)
            install(folder)
            (folder / ".complete").touch()
    return folder


def make_environment(folder: Path, python: str | Path, *packages: str | Path) -> None:
    run(python, "-m", "venv", "--clear", folder)
    if packages:
        run(folder / "bin/python", "-m", "pip", "install", "--quiet", "--no-compile", *packages)


def environment(name: str, *packages: str | Path) -> Path:
    """The Python of a virtual environment with these packages."""

    def install(folder: Path) -> None:
        make_environment(folder, sys.executable, *packages)

    return provide(name, install, "bin/python") / "bin/python"


def pip(*arguments: str | Path) -> list[str | Path]:
    """A command; the system's Python may have no pip of its own."""
    return [environment("pip"), "-m", "pip", *arguments]


def checking_python() -> Path:
    digest = hashlib.sha256(REQUIREMENTS.read_bytes()).hexdigest()[:8]
    return environment(f"checks-{digest}", "--requirement", REQUIREMENTS)


def _unpacked(label: str, package: str, *options: str) -> Path:
    """A folder with the files of one pinned package."""

    def install(folder: Path) -> None:
        run(*pip("install", "--quiet", "--no-deps", "--target", folder, *options, package))

    return provide(f"{label}-{package.partition('==')[2]}", install)


def nvrtc(name: str, for_windows: bool = False) -> Path:
    """A folder with NVIDIA's compiler, where Kiln also looks by itself."""
    if name not in NVRTC_PACKAGES:
        raise SetupError(f"{name} is not one of the compilers {', '.join(NVRTC_PACKAGES)}")
    if for_windows:
        return _unpacked("windows-nvrtc", NVRTC_PACKAGES[name], *WINDOWS_WHEELS)
    return _unpacked("nvrtc", NVRTC_PACKAGES[name])


def oldest_linker() -> Path:
    """NVIDIA's linker of the same release as the oldest driver that Kiln supports."""
    return _unpacked("linker", OLDEST_LINKER) / "nvidia/nvjitlink/lib/libnvJitLink.so.12"
