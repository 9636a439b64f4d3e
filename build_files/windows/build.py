"""Builds Kiln for Windows."""

import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from checks.style import ROOT
from setup import toolbox
from setup.opensubdiv import opensubdiv
from setup.optix import optix_folder
from windows import recipes
from windows.libraries import build_libraries, prefix
from windows.root import TOOLCHAIN_FILE, launcher, wine_session

# What the compiler links into every file.
RUNTIME_PACKAGES = ("mingw-w64-common", "gcc-mingw-w64-base")


@dataclass(frozen=True)
class WindowsBuild:
    build: Path
    jobs: int
    architectures: str = "all"  # As KILN_CUDA_ARCHITECTURES takes them.
    optix: str = ""  # As optix_folder() takes it.
    cmake_flags: Sequence[str] = ()
    libraries: Sequence[recipes.Library] = (*recipes.IMAGES, *recipes.VOXELS)

    def make(self) -> Path:
        """Returns the zip."""
        self.configure(with_tests=False)
        self.compile("kiln_extension")
        return self.extension()

    def extension(self) -> Path:
        return next(self.build.resolve().glob("dist/kiln-*.zip"))

    def take_kernels(self, other_build: Path) -> None:
        """Kernels are the same for every system, and the build keeps those that are current."""
        kernels = "lib/kiln/kernels"
        if (other_build / kernels).is_dir():
            shutil.copytree(other_build / kernels, self.build / kernels, dirs_exist_ok=True)

    def configure(self, with_tests: bool) -> None:
        build_libraries([*self.libraries, *(recipes.GOOGLETEST if with_tests else ())], self.jobs)
        self._bring_licences()
        options = {
            "CMAKE_TOOLCHAIN_FILE": TOOLCHAIN_FILE,
            "CMAKE_PREFIX_PATH": prefix(),
            "CMAKE_SHARED_LINKER_FLAGS_RELEASE": "-s",
            "CMAKE_MODULE_LINKER_FLAGS_RELEASE": "-s",
            "CMAKE_EXE_LINKER_FLAGS_RELEASE": "-s",
            "BUILD_TESTING": "ON" if with_tests else "OFF",
            "KILN_CUDA_BINARIES": "ON",
            "KILN_CUDA_ARCHITECTURES": self.architectures,
            "KILN_NVRTC": toolbox.nvrtc("nvrtc-12", for_windows=True),
            "KILN_OPENSUBDIV": opensubdiv(),
            "KILN_OPTIX": optix_folder(self.optix),
        }
        if not self.libraries:  # An earlier build may have left them in the prefix.
            options |= {"CMAKE_DISABLE_FIND_PACKAGE_OpenImageIO": "ON", "KILN_OPENVDB": "OFF"}
        flags = [f"-D{name}={value}" for name, value in options.items()]
        configure = ["cmake", "-GNinja", "-S", str(ROOT), "-B", str(self.build.resolve())]
        subprocess.run([launcher(), *configure, *flags, *self.cmake_flags], check=True)

    def compile(self, *targets: str) -> None:
        build = ["cmake", "--build", str(self.build), "--parallel", str(self.jobs), "--target"]
        with wine_session():
            subprocess.run([launcher(), *build, *targets], check=True)

    def _bring_licences(self) -> None:
        folder = self.build / "lib/kiln/third_party"
        shutil.rmtree(folder, ignore_errors=True)
        for name in {library.name for library in self.libraries}:
            shutil.copytree(prefix() / "licenses" / name, folder / name)
        for package in (*RUNTIME_PACKAGES, *(recipes.HEADER_PACKAGES if self.libraries else ())):
            (folder / package).mkdir(parents=True)
            shutil.copy(
                launcher().parent / "usr/share/doc" / package / "copyright", folder / package
            )
