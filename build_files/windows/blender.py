"""A Python for Windows with the Blender Foundation's bpy module, to run under Wine."""

import shutil
from pathlib import Path

from setup.toolbox import WINDOWS_WHEELS, SetupError, pip, provide, run

PYTHON = "3.13"
# Later releases of NumPy call functions of the C runtime that Wine 10 lacks.
PACKAGES = ("bpy", "numpy==2.2.1", "pytest", "colorama")


def windows_python() -> Path:
    def install(folder: Path) -> None:
        if not shutil.which("micromamba"):
            raise SetupError("this needs micromamba on PATH; see https://mamba.readthedocs.io")
        source = ["--override-channels", "--channel", "conda-forge", "--platform", "win-64"]
        run("micromamba", "create", "--quiet", "--yes", "-p", folder, *source, f"python={PYTHON}")
        target = ("--target", folder / "Lib/site-packages", "--python-version", PYTHON)
        # An older pip would hold the wheels against its own Python.
        options = ("--quiet", "--no-compile", "--ignore-requires-python")
        run(*pip("install", *options, *target, *WINDOWS_WHEELS, *PACKAGES))

    return provide("windows-bpy", install, "python.exe") / "python.exe"
