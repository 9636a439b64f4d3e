"""conda-forge's compiler and libraries, whose programs run on distributions back to Rocky 8."""

import shutil
from pathlib import Path

from setup.toolbox import SetupError, provide, run

GLIBC = (2, 28)
PACKAGES = [
    *("gcc_linux-64=13", "gxx_linux-64=13", "sysroot_linux-64={}.{}".format(*GLIBC), "patchelf"),
    *("openvdb=13.0", "tbb-devel", "libboost-headers", "cli11", "nlohmann_json", "xxhash"),
]


def toolchain() -> Path:
    def install(folder: Path) -> None:
        if not shutil.which("micromamba"):
            raise SetupError("this needs micromamba on PATH; see https://mamba.readthedocs.io")
        # The packages' licences stay in the root's cache.
        where = ["--root-prefix", folder, "--prefix", folder / "environment"]
        source = ["--override-channels", "--channel", "conda-forge"]
        run("micromamba", "create", "--quiet", "--yes", *map(str, where), *source, *PACKAGES)

    return provide("toolchain-1", install, "environment") / "environment"
