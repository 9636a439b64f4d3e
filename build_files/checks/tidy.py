"""Runs clang-tidy, except on files that it has passed just as they are."""

import hashlib
import json
import shlex
import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from checks.style import ROOT, files, require
from checks.turns import in_turn
from setup.toolbox import SetupError, say, tools_folder

CLANG_TIDY = "clang-tidy-19"
THIRDS = (1, 2, 3)


def digest_of(command: str, folder: Path, root: Path, checks: bytes) -> str:
    """Of a compiler's command and all that it reads, wherever the checkout and its build are."""
    words = shlex.split(command)
    del words[words.index("-o") : words.index("-o") + 2]
    rule = subprocess.run([*words, "-M"], cwd=folder, capture_output=True, text=True, check=False)
    paths = [folder / path for path in shlex.split(rule.stdout.replace("\\\n", ""))[1:]]
    portable = command.replace(str(folder), "").replace(str(root), "")
    digest = hashlib.sha256(checks + portable.encode() + rule.stderr.encode())
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def tidy(build: Path, chosen: list[Path], jobs: int) -> None:
    """Checks the chosen files and folders, or all. Headers are checked where they are included."""
    database = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    compiled = {Path(entry["directory"], entry["file"]).resolve(): entry for entry in database}
    sources = [file for file in files("*.c", "*.cpp") if ROOT / file in compiled]
    if chosen:
        places = [path.resolve() for path in chosen]
        sources = [file for file in sources if any(map((ROOT / file).is_relative_to, places))]
    if not sources:
        raise SetupError("clang-tidy takes compiled files or their folders, and there are none")
    thirds = in_turn("thirds of the files for clang-tidy", THIRDS)
    sources = [file for file in sources if THIRDS[zlib.crc32(bytes(file)) % 3] in thirds]

    passed = tools_folder() / "tidy"
    passed.mkdir(parents=True, exist_ok=True)
    checks = subprocess.check_output([CLANG_TIDY, "--version"]).split(b"Host CPU")[0]
    checks += b"".join((ROOT / file).read_bytes() for file in files("*.clang-tidy"))

    def check(file: Path) -> str:
        entry = compiled[ROOT / file]
        mark = passed / digest_of(entry["command"], Path(entry["directory"]), ROOT, checks)
        if mark.exists():
            return "unchanged"
        command: list[str | Path] = [CLANG_TIDY, "--quiet", "-p", build.resolve(), file]
        command.append("--extra-arg=-Wno-unused-command-line-argument")  # GCC's own options.
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            print(result.stdout or result.stderr, end="", flush=True)
            return "failed"
        mark.touch()
        return "passed"

    with ThreadPoolExecutor(jobs) as pool:
        outcomes = list(pool.map(check, sources))
    say(f"{outcomes.count('unchanged')} files had passed clang-tidy as they are")
    require({f"clang-tidy on {len(sources)} files": "failed" not in outcomes})
