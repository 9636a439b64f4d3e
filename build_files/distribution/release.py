"""Builds the release zip, which brings its kernels and libraries along."""

import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from checks.style import ROOT
from distribution.bundle import Bundle
from setup import toolbox
from setup.openimageio import openimageio
from setup.opensubdiv import opensubdiv
from setup.optix import optix_folder
from setup.toolbox import say
from setup.toolchain import toolchain


@dataclass(frozen=True)
class Release:
    build: Path
    jobs: int
    architectures: str = "all"  # As KILN_CUDA_ARCHITECTURES takes them.
    optix: str = ""  # As optix_folder() takes it.
    cmake_flags: Sequence[str] = ()
    must_be_portable: bool = False

    def make(self) -> Path:
        """Returns the zip."""
        tools = self._toolchain()
        self._forget_other_compiler(tools)
        configure = ["cmake", "-S", str(ROOT), "-B", str(self.build), *self._options(tools)]
        subprocess.run([*configure, *self.cmake_flags], check=True)
        self._compile()
        if tools:
            Bundle(self.build, tools).fill()
            self._compile()
        return next(self.build.glob("dist/kiln-*.zip"))

    def _toolchain(self) -> Path | None:
        if self.must_be_portable or shutil.which("micromamba"):
            return toolchain()
        say(
            "there is no micromamba on PATH, so this build takes the system's compiler and "
            "libraries, and runs only on systems like this one"
        )
        return None

    def _forget_other_compiler(self, tools: Path | None) -> None:
        """CMake keeps the compiler and the libraries that it found first."""
        cache = self.build / "CMakeCache.txt"
        if cache.exists() and (b"\nKILN_TOOLCHAIN:" in cache.read_bytes()) != bool(tools):
            cache.unlink()
            for folder in ("CMakeFiles", "lib/kiln/third_party"):
                shutil.rmtree(self.build / folder, ignore_errors=True)

    def _options(self, tools: Path | None) -> list[str]:
        options = {
            "BUILD_TESTING": "OFF",
            "KILN_CUDA_BINARIES": "ON",
            "KILN_CUDA_ARCHITECTURES": self.architectures,
            "KILN_NVRTC": toolbox.nvrtc("nvrtc-12"),  # It suits every driver that Kiln does.
            "KILN_OPENIMAGEIO": openimageio(),
            "KILN_OPENSUBDIV": opensubdiv(),
            "KILN_OPTIX": optix_folder(self.optix),
        }
        if tools:
            options["CMAKE_TOOLCHAIN_FILE"] = ROOT / "build_files/cmake/PortableToolchain.cmake"
            options["KILN_TOOLCHAIN"] = tools
        return [f"-D{name}={value}" for name, value in options.items()]

    def _compile(self) -> None:
        target = ["--parallel", str(self.jobs), "--target", "kiln_extension"]
        subprocess.run(["cmake", "--build", str(self.build), *target], check=True)
