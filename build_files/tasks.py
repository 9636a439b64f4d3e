"""The steps of the Makefile that need more than CMake."""

import argparse
import ctypes
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from checks import style, suites
from checks.tidy import tidy
from checks.turns import in_turn
from distribution.downloads import extension_command, write_downloads
from distribution.release import Release
from setup import toolbox
from setup.blender import blender_on_path, bpy_python
from setup.openimageio import openimageio
from setup.opensubdiv import opensubdiv
from setup.optix import optix_folder, optix_headers
from setup.toolbox import SetupError, say
from setup.toolchain import toolchain
from windows.build import WindowsBuild
from windows.suites import WindowsSuites

BUDGETED_ARCHITECTURES = ("86", "90", "120")
BUDGETED_COMPILERS = ("nvrtc-12", "nvrtc-13")


def extension(build: Path) -> Path:
    return next(build.resolve().glob("dist/kiln-*.zip"))


def blend_file() -> list[Path]:
    """The file that the variable BLEND names, if it is set."""
    if not os.environ.get("BLEND"):
        return []
    path = Path(os.environ["BLEND"]).expanduser()
    if not path.is_file():
        raise SetupError(f"there is no file {path}")
    return [path.resolve()]


def has_nvidia_driver() -> bool:
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def finds_gpu(build: Path) -> bool:
    """Gets a compiler if only that is missing."""

    def has_gpu() -> bool:
        return bool(toolbox.output_of(build.resolve() / "bin/kiln", "doctor", "--require-gpu"))

    if has_nvidia_driver() and not has_gpu():
        toolbox.nvrtc("nvrtc-12")  # It suits every driver that Kiln does.
    return has_gpu()


def render(build: Path) -> None:
    script = style.ROOT / "build_files/render_picture.py"
    command: list[str | Path]
    if blender := blender_on_path():
        command = [blender, "-b", "-Y", "--factory-startup", "--python-exit-code", "1", "-P"]
    else:
        command = [bpy_python()]
    picture = build.resolve() / "render.png"
    slow = f"rendering on the CPU, which can take minutes; `{build}/bin/kiln doctor` says why"
    say("rendering" if finds_gpu(build) else slow)
    subprocess.run([*command, script, "--", extension(build), picture, *blend_file()], check=True)


def test_on_gpu(build: Path, jobs: int) -> None:
    if not finds_gpu(build):
        raise SetupError(f"Kiln can use no GPU here; `{build}/bin/kiln doctor` says why")
    suites.Suites(build, extension(build), jobs).on_gpu()


def architectures() -> str:
    return ",".join(in_turn("architectures", BUDGETED_ARCHITECTURES))


def budgets(build: Path) -> None:
    def report(compiler: str, *options: str) -> bool:
        command = [str(build / "bin/kiln"), "kernels", "report", *options]
        return subprocess.call([*command, "--nvrtc", toolbox.nvrtc(compiler)]) == 0

    options = ("--check", "--arch", architectures())
    results = {f"budgets with {name}": report(name, *options) for name in BUDGETED_COMPILERS}
    # It has no budget to keep, but must compile for the newest GPUs that it knows.
    results["compiling with oldest-nvrtc"] = report("oldest-nvrtc", "--arch", "90")
    style.require(results)


def distribute(linux: Path, windows: Path, folder: Path) -> None:
    write_downloads(linux, folder, extension_command(), windows)
    say(f"wrote {folder}")


def fetch(tools: list[str]) -> None:
    """Prints where each tool is. Without names, gets all that the tests need."""
    others = {
        "toolchain": toolchain,
        "openimageio": openimageio,
        "opensubdiv": opensubdiv,
        "optix": optix_headers,
    }
    for name in tools:
        print(others[name]() if name in others else toolbox.nvrtc(name))
    if not tools:
        openimageio()
        opensubdiv()
        optix_headers()
        toolbox.checking_python()
        toolbox.nvrtc("nvrtc-12")
        suites.environment()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--optix", default="", help="the SDK's folder, or none; empty downloads it")
    parser.add_argument("task", help="one of those that the Makefile names")
    parser.add_argument("names", nargs="*", help="files, tools, checks or CMake's flags")
    args = parser.parse_args()

    def release(must_be_portable: bool = False) -> Path:
        folder = args.build / "release"
        return Release(folder, args.jobs, "all", args.optix, args.names, must_be_portable).make()

    def windows() -> Path:
        build = WindowsBuild(args.build / "windows", args.jobs, "all", args.optix, args.names)
        build.take_kernels(args.build / "release")
        return build.make()

    def windows_suites(folder: str, **choices: Any) -> WindowsSuites:
        where = args.build / folder
        build = WindowsBuild(where, args.jobs, architectures(), args.optix, args.names, **choices)
        build.take_kernels(args.build)
        return WindowsSuites(build, extension(args.build))

    tasks: dict[str, Callable[[], object]] = {
        "architectures": lambda: print(architectures()),
        "budgets": lambda: budgets(args.build),
        "check": lambda: suites.Suites(args.build, extension(args.build), args.jobs).quick(),
        "check-blend": blend_file,
        "check-windows": lambda: windows_suites("windows-check", libraries=()).quick(),
        "dist": lambda: distribute(
            release(must_be_portable=True), windows(), args.build / "downloads"
        ),
        "fetch": lambda: fetch(args.names),
        "format": style.format_all,
        "lint": lambda: style.lint(args.build),
        "optix": lambda: print(optix_folder(args.optix)),
        "portable": lambda: release(must_be_portable=True),
        "release": release,
        "render": lambda: render(args.build),
        "test": lambda: suites.Suites(args.build, extension(args.build), args.jobs).all(),
        "test-gpu": lambda: test_on_gpu(args.build, args.jobs),
        "test-windows": lambda: windows_suites("windows-test").all(),
        "tidy": lambda: tidy(args.build, list(map(Path, args.names)), args.jobs),
        "turn": lambda: print(*in_turn("checks", args.names)),
        "windows": windows,
    }
    try:
        tasks[args.task]()
    except SetupError as error:
        say(str(error))
        sys.exit(1)
    except subprocess.CalledProcessError as error:
        say(f"this failed: {shlex.join(map(str, error.cmd))}")
        sys.exit(1)


if __name__ == "__main__":
    main()
