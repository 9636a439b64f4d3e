"""The steps of the Makefile that need more than CMake."""

import argparse
import ctypes
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from checks import style
from portable import Bundle
from setup import toolbox
from setup.blender import LTS_PYTHONS, blender_on_path, bpy_libraries, bpy_python, lts_python
from setup.debian_blender import debian_blender
from setup.toolbox import SetupError, say
from setup.toolchain import toolchain

BUDGETED_ARCHITECTURES = "86,90,120"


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


def render(build: Path) -> None:
    def has_gpu() -> bool:
        return bool(toolbox.output_of(build.resolve() / "bin/kiln", "doctor", "--require-gpu"))

    if has_nvidia_driver() and not has_gpu():
        toolbox.nvrtc("nvrtc-12")  # It suits every driver that Kiln does.
    script = style.ROOT / "build_files/render_picture.py"
    command: list[str | Path]
    if blender := blender_on_path():
        command = [blender, "-b", "-Y", "--factory-startup", "--python-exit-code", "1", "-P"]
    else:
        command = [bpy_python()]
    picture = build.resolve() / "render.png"
    slow = f"rendering on the CPU, which can take minutes; `{build}/bin/kiln doctor` says why"
    say("rendering" if has_gpu() else slow)
    subprocess.run([*command, script, "--", extension(build), picture, *blend_file()], check=True)


def test_environment() -> dict[str, str]:
    """Names the Blenders. A variable that is set already stays, and if empty leaves one out."""
    variables = dict(os.environ)
    with ThreadPoolExecutor() as pool:
        compiler = pool.submit(toolbox.nvrtc, "nvrtc-12")
        sources = {"KILN_TEST_BPY": bpy_python, "KILN_TEST_BLENDER": debian_blender}
        fetches = {name: pool.submit(get) for name, get in sources.items() if name not in variables}
        if "KILN_TEST_LTS" not in variables:
            variables["KILN_TEST_LTS"] = shlex.join(map(str, pool.map(lts_python, LTS_PYTHONS)))
        variables |= {name: shlex.quote(str(fetch.result())) for name, fetch in fetches.items()}
        compiler.result()
    if variables["KILN_TEST_BPY"]:
        libraries = bpy_libraries(shlex.split(variables["KILN_TEST_BPY"])[0])
        variables.setdefault("KILN_TEST_DENOISER", str(libraries))
    return variables


def test(build: Path, jobs: int) -> None:
    variables = test_environment() | {"KILN_TEST_ADDON": str(extension(build))}

    def passes(*command: str | Path) -> bool:
        return subprocess.run(command, env=variables, check=False).returncode == 0

    ctest = ["--output-on-failure", "--no-tests=error", f"-j{jobs}"]
    results = {
        "ctest": passes("ctest", "--test-dir", build, *ctest),
        "pytest": passes(toolbox.checking_python(), "-m", "pytest", style.ROOT / "tests"),
    }
    style.require(results)


def budgets(build: Path) -> None:
    report = [str(build / "bin/kiln"), "kernels", "report", "--check"]
    report += ["--arch", BUDGETED_ARCHITECTURES, "--nvrtc"]
    style.require(
        {
            f"budgets with {name}": subprocess.call([*report, toolbox.nvrtc(name)]) == 0
            for name in toolbox.NVRTC_PACKAGES
        }
    )


def fetch(tools: list[str]) -> None:
    """Prints where each compiler is. Without names, gets all that the tests need."""
    for name in tools:
        print(toolchain() if name == "toolchain" else toolbox.nvrtc(name))
    if not tools:
        toolbox.checking_python()
        test_environment()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("task", help="one of those that the Makefile names")
    parser.add_argument("names", nargs="*", help="files for tidy; compilers for fetch")
    args = parser.parse_args()
    tasks = {
        "budgets": lambda: budgets(args.build),
        "bundle": lambda: Bundle(args.build, toolchain()).fill(),
        "check-blend": blend_file,
        "fetch": lambda: fetch(args.names),
        "format": style.format_all,
        "lint": lambda: style.lint(args.build),
        "render": lambda: render(args.build),
        "test": lambda: test(args.build, args.jobs),
        "tidy": lambda: style.tidy(args.build, list(map(Path, args.names)), args.jobs),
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
