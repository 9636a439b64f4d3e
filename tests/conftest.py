"""Fixtures of the Python suites, which run in a plain Python and start Blender themselves.

KILN_TEST_ADDON    the extension's zip (required)
KILN_TEST_BPY      a Python that has the bpy module
KILN_TEST_BLENDER  a command that starts Blender; the window tests also need Xvfb and xdotool
KILN_DEVICE        cpu (the default), or cuda, which skips everything where there is no GPU
"""

import os
import sys
import zipfile
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent
sys.path[:0] = [str(TESTS / "parity"), str(TESTS.parent / "bindings/python")]
os.environ.setdefault("KILN_DEVICE", "cpu")

import kiln  # noqa: E402
from launcher import Blender  # noqa: E402

HOSTS = {"bpy": "KILN_TEST_BPY", "blender": "KILN_TEST_BLENDER"}
PRESENT = [kind for kind, variable in HOSTS.items() if os.environ.get(variable)]

collect_ignore = ["blender/background", "blender/window"]  # These run inside Blender.


@pytest.fixture(scope="session")
def addon():
    if not os.environ.get("KILN_TEST_ADDON"):
        pytest.fail("KILN_TEST_ADDON is not set; `make test` builds the zip and sets it")
    return Path(os.environ["KILN_TEST_ADDON"]).resolve()


@pytest.fixture(scope="session")
def library(addon, tmp_path_factory):
    """The packaged libkiln.so, loaded into this process."""
    folder = tmp_path_factory.mktemp("package")
    with zipfile.ZipFile(addon) as archive:
        archive.extractall(folder)
    loaded = kiln.Library(folder / "lib/libkiln.so")
    if os.environ["KILN_DEVICE"] != "cpu" and (reason := loaded.devices().why_no_gpu):
        pytest.skip(reason)
    return loaded


@pytest.fixture(scope="session")
def installed(addon, library, tmp_path_factory):
    """Gives a Blender of one kind, with the zip unpacked into a clean profile."""

    def install(kind):
        if kind not in PRESENT:
            pytest.skip(f"{HOSTS[kind]} is not set")
        profile = tmp_path_factory.mktemp(kind)
        blender = Blender(os.environ[HOSTS[kind]], kind == "bpy", profile)
        blender.install(addon)
        return blender

    if not PRESENT:
        pytest.fail("neither KILN_TEST_BPY nor KILN_TEST_BLENDER is set")
    return install


@pytest.fixture(scope="session", params=PRESENT or ["bpy"])
def blender(request, installed):
    """Each Blender in turn."""
    return installed(request.param)


@pytest.fixture(scope="session")
def one_blender(installed):
    """For suites that are too slow to run in both."""
    return installed(PRESENT[0])


@pytest.fixture(scope="session")
def blender_program(installed):
    return installed("blender")
