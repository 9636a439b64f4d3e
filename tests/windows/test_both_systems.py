"""The zip for Windows holds what it should, and its files mean the same as those of Linux."""

import os
import re
import subprocess
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import pytest

from checks.style import ROOT
from windows.root import launcher
from windows.suites import windows_path

SCENE = ROOT / "tests/released/0.1/scene.kiln"
# Every Windows 10 has them.
SYSTEM_LIBRARIES = re.compile(
    r"(api-ms-win-crt-.*|advapi32|bcrypt|gdi32|kernel32|ole32|psapi|setupapi|shell32|user32|winmm"
    r"|ws2_32)\.dll"
)


@pytest.fixture(scope="module")
def windows_package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows") / "Kiln für 窯"
    with zipfile.ZipFile(os.environ["KILN_TEST_WINDOWS_ADDON"]) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture
def kiln_on(package, windows_package):
    """Runs the command of one system, and returns what it printed."""

    def run(system, *arguments):
        command = [package / "bin/kiln", *arguments]
        if system == "windows":
            words = [windows_path(each) if isinstance(each, Path) else each for each in arguments]
            command = [launcher(), "wine", windows_package / "bin/kiln.exe", *words]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def headers_of(file):
    objdump = [launcher(), "x86_64-w64-mingw32ucrt-objdump", "--private-headers", file]
    return subprocess.check_output(objdump, text=True)


def pixels_of(pfm):
    return np.frombuffer(pfm.read_bytes()[-16 * 16 * 3 * 4 :], np.float32)


def test_each_zip_names_only_its_own_system(package, windows_package):
    for folder, platform in ((package, "linux-x64"), (windows_package, "windows-x64")):
        manifest = tomllib.loads((folder / "blender_manifest.toml").read_text())
        assert manifest["platforms"] == [platform]


def test_its_programs_need_nothing_but_windows(windows_package):
    files = [*windows_package.rglob("*.dll"), *windows_package.rglob("*.exe")]
    assert {"kiln.dll", "kiln.exe"} <= {file.name for file in files}
    for file in files:
        needed = re.findall(r"DLL Name: (\S+)", headers_of(file))
        assert needed
        assert [name for name in needed if not SYSTEM_LIBRARIES.fullmatch(name.lower())] == []


def test_its_library_exports_the_header_and_no_more(windows_package):
    header = (ROOT / "plugin/include/kiln/kiln.h").read_text()
    names = headers_of(windows_package / "lib/kiln.dll").partition("Name Pointer] Table")[2]
    exported = re.findall(r"^\t\[.* (\S+)$", names.partition("\n\n")[0], flags=re.M)
    assert sorted(exported) == sorted(re.findall(r"^KILN_API [^(]*?(\w+)\(", header, flags=re.M))


@pytest.mark.parametrize(("first", "second"), [("linux", "windows"), ("windows", "linux")])
def test_a_checkpoint_is_resumed_on_the_other_system(kiln_on, tmp_path, first, second):
    folder = tmp_path.joinpath(*["a long name 🔥 " * 5 + "x"] * 4)
    folder.mkdir(parents=True)

    def render(system, picture, *options):
        kiln_on(system, "render", SCENE, "-d", "cpu", "-o", folder / picture, *options)
        return pixels_of(folder / picture)

    checkpoint = ("--checkpoint", folder / "shot.checkpoint")
    begun = render(first, "begun.pfm", "-s", "16", *checkpoint)
    stored = checkpoint[1].read_bytes()
    np.testing.assert_allclose(render(second, "same.pfm", "-s", "16", *checkpoint), begun, 1e-6)
    assert checkpoint[1].read_bytes() == stored
    ended = render(second, "ended.pfm", "-s", "64", *checkpoint)
    assert np.abs(ended - begun).max() > 0.01
    np.testing.assert_allclose(ended, render(first, "whole.pfm", "-s", "64"), atol=0.005)


def test_parts_from_both_systems_are_merged(kiln_on, windows_package, tmp_path):
    if not (windows_package / "lib/kiln/kiln_exr.dll").exists():
        pytest.skip("this build has no OpenImageIO")
    for system, offset in (("linux", "0"), ("windows", "8")):
        part = tmp_path / f"Teil ä {system}.exr"
        kiln_on(system, "render", SCENE, "-s", "8", "--sample-offset", offset, "-o", part)
    parts = sorted(tmp_path.glob("*.exr"))
    assert "from 2 parts" in kiln_on("windows", "merge", *parts, "-o", tmp_path / "窯.exr")
    assert (tmp_path / "窯.exr").stat().st_size > 1000
