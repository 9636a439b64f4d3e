"""The formatters and linters."""

import subprocess
from pathlib import Path

from checks.layers import Layers, violations
from setup.toolbox import SetupError, checking_python, say

ROOT = Path(__file__).resolve().parents[2]
# One version everywhere, because each formats and warns a little differently.
CLANG_FORMAT = "clang-format-19"


def files(*patterns: str) -> list[Path]:
    """Those that are in git or about to be, relative to the root."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return [Path(name) for name in sorted(set(names)) if (ROOT / name).is_file()]


def c_files() -> list[Path]:
    return files("*.h", "*.c", "*.cpp", "*.cu")


def passes(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


def require(results: dict[str, bool]) -> None:
    if failed := [name for name, passed in results.items() if not passed]:
        raise SetupError("failed: " + ", ".join(failed))
    say("passed: " + ", ".join(results))


def format_all() -> None:
    ruff: list[str | Path] = [checking_python(), "-m", "ruff"]
    results = {
        "clang-format": passes(CLANG_FORMAT, "-i", *c_files()),
        "import order": passes(*ruff, "check", "--quiet", "--select", "I", "--fix"),
        "ruff format": passes(*ruff, "format", "--quiet"),
    }
    require(results)


def layers_hold(build: Path) -> bool:
    layers = Layers((build / "layers.tsv").read_text(encoding="utf-8"), ROOT)
    found = violations(layers, ROOT, c_files() + files("*.def"))
    print("".join(line + "\n" for line in found), end="", flush=True)
    return not found


def lint(build: Path) -> None:
    module: list[str | Path] = [checking_python(), "-m"]
    results = {
        "clang-format": passes(CLANG_FORMAT, "--dry-run", "--Werror", *c_files()),
        "includes": layers_hold(build),
        "ruff format": passes(*module, "ruff", "format", "--check", "--quiet"),
        "ruff check": passes(*module, "ruff", "check", "--quiet"),
        "mypy": passes(*module, "mypy"),
    }
    require(results)
