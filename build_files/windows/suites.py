"""Runs the tests of the Windows build, under Wine."""

import os
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

from checks.style import ROOT, require
from setup import toolbox
from windows.blender import windows_python
from windows.build import WindowsBuild
from windows.root import launcher, wine_session

QUICK_PROGRAMS = ("base_test", "abi_test", "simulated_gpu_test")
# These compile C with the system's compiler.
NEEDS_LINUX = (
    "not (its_program_renders or its_structs_only_grow or its_blend_file or are_the_compilers)"
)
QUICK_FILES = ("released", "blender/test_inside.py")
# The released scene has a packed image, and the quick build no decoder.
QUICK_CHOICE = "(not test_inside or final_tests) and not its_bindings_render_its_scene"
ALL_FILES = (*QUICK_FILES, "bindings", "parity/test_parity.py")
ALL_CHOICE = (
    "not (test_inside or test_parity) or final_tests or job_tests or image_tests or volume_tests"
    " or (test_cases_match_cycles and not lts and (settings or textures or media))"
)
# Should Wine ever start threads without end, these stop it.
MOST_SECONDS = 3600
MOST_FILES = 4096


def windows_path(path: Path) -> str:
    return f"Z:{path.resolve()}"


def _limit_files() -> None:
    most = min(MOST_FILES, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


@dataclass(frozen=True)
class WindowsSuites:
    build: WindowsBuild
    linux_addon: Path  # Files go back and forth between the two.

    def all(self) -> None:
        self.build.configure(with_tests=True)
        self.build.compile("all")
        self._run([], ALL_FILES, ALL_CHOICE)

    def quick(self) -> None:
        self.build.configure(with_tests=True)
        self.build.compile("kiln_extension", "install_with_gpu", *QUICK_PROGRAMS)
        self._run(["-R", "|".join(QUICK_PROGRAMS)], QUICK_FILES, QUICK_CHOICE)

    def variables(self) -> dict[str, str]:
        """For programs that run under Wine."""
        python = windows_python()
        return dict(os.environ) | {
            "KILN_CACHE_DIR": windows_path(toolbox.tools_folder() / "windows-cache"),
            "KILN_NVRTC": windows_path(toolbox.nvrtc("nvrtc-12", for_windows=True)),
            "KILN_TEST_ADDON": windows_path(self.build.extension()),
            "KILN_TEST_BPY": windows_path(python),
            "KILN_TEST_BLENDER": "",
            "KILN_TEST_LTS": "",
            "KILN_TEST_DENOISER": windows_path(python.parent / "Lib/site-packages/bpy"),
            "PYTHONUTF8": "1",
        }

    def _run(self, ctest: list[str], files: tuple[str, ...], choice: str) -> None:
        def passes(variables: dict[str, str], *command: str | Path) -> bool:
            limited = ["timeout", "--kill-after=10", str(MOST_SECONDS), *command]
            # Python for Windows does not start with a closed or unusual standard input.
            done = subprocess.run(
                limited, env=variables, input=b"", preexec_fn=_limit_files, check=False
            )
            return done.returncode == 0

        inside = self.variables()
        outside = dict(os.environ) | {
            "KILN_TEST_ADDON": str(self.linux_addon),
            "KILN_TEST_WINDOWS_ADDON": str(self.build.extension()),
        }
        ctest = [*ctest, "--output-on-failure", "--no-tests=error", f"-j{self.build.jobs}"]
        ctest += ["--timeout", str(MOST_SECONDS // 4)]
        pytest = ["-m", "pytest", "-p", "no:cacheprovider"]
        chosen = [*(windows_path(ROOT / "tests" / name) for name in files), "-k"]
        chosen.append(f"({choice}) and {NEEDS_LINUX}")
        with wine_session():
            results = {
                "ctest under Wine": passes(
                    inside, launcher(), "ctest", "--test-dir", self.build.build, *ctest
                ),
                "pytest under Wine": passes(
                    inside, launcher(), "wine", windows_python(), *pytest, *chosen
                ),
                "pytest of both systems": passes(
                    outside, toolbox.checking_python(), *pytest, ROOT / "tests/windows"
                ),
            }
        require(results)
