"""Runs the files of background/ and window/ inside Blender, one start for each."""

import functools
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
# glibc then unmaps large arrays when they are freed, so that reading one crashes at once.
EAGER_UNMAPPING = {"MALLOC_MMAP_THRESHOLD_": "65536"}


def functions_in(folder):
    return [
        pytest.param(path, name, id=f"{path.stem}-{name.removeprefix('test_')}")
        for path in sorted((HERE / folder).glob("*_tests.py"))
        for name in re.findall(r"^def (test_\w+)", path.read_text(), flags=re.M)
    ]


@pytest.fixture(scope="session")
def screen(tmp_path_factory):
    """The variables that lead to a virtual screen, whose pixels are in a file."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb or xdotool is not installed")
    folder = tmp_path_factory.mktemp("screen")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-nocursor",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "800x600x24",
        "-fbdir",
        folder,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        display = ":" + server.stdout.readline().strip()
        yield (
            ("DISPLAY", display),
            ("WAYLAND_DISPLAY", ""),
            ("KILN_TEST_SCREEN", str(folder / "Xvfb_screen0")),
        )
        server.terminate()


def run_in_window(blender, screen, *arguments):
    flags = [
        "--factory-startup",
        "-noaudio",
        "-p",
        "0",
        "0",
        "800",
        "600",
    ]
    return subprocess.run(
        [*shlex.split(blender.command), *flags, "-P", HERE / "inside.py", "--", *arguments],
        env=blender.environment(**dict(screen), **EAGER_UNMAPPING),
        timeout=900,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


@functools.cache
def run_file(blender, path, screen=None):
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results.json")
        results.write_text("{}")
        if screen:
            done = run_in_window(blender, screen, path, results)
        else:
            done = blender.run(HERE / "inside.py", path, results, **EAGER_UNMAPPING)
        return done, json.loads(results.read_text())


def report(done, results, name):
    state, details = results.get(name, ("failed", "Blender ended before this test did"))
    if state == "skipped":
        pytest.skip(details)
    if state == "failed":
        pytest.fail(f"{details}\n{done.stdout[-1500:]}", pytrace=False)
    # Blender only prints what a panel, a handler or a timer raises.
    assert (done.returncode, "Traceback" in done.stdout) == (0, False), done.stdout[-5000:]


@pytest.mark.parametrize(("path", "name"), functions_in("background"))
def test_background(any_blender, path, name):
    report(*run_file(any_blender, path), name)


@pytest.mark.parametrize(("path", "name"), functions_in("window"))
def test_window(blender_program, screen, path, name):
    report(*run_file(blender_program, path, screen), name)


@pytest.mark.parametrize(
    "way", ["quit_during_renders", "disable_during_renders", "disable_while_timers_may_not_write"]
)
def test_leaving_ends_every_worker(blender_program, screen, tmp_path, way):
    done = run_in_window(
        blender_program, screen, HERE / "window/leaving.py", tmp_path / "results", way
    )
    report(done, json.loads((tmp_path / "results").read_text()), way)
    workers = re.search(r"^workers: (.*)", done.stdout, flags=re.M)[1].split()
    assert len(workers) >= 2
    deadline = time.monotonic() + 10
    while left := [pid for pid in workers if os.path.exists(f"/proc/{pid}/exe")]:
        assert time.monotonic() < deadline, left
        time.sleep(0.1)
