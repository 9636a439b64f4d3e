"""Fixtures of the Python suites, which run in a plain Python and start Blender themselves.

KILN_TEST_ADDON    the extension's zip (required)
KILN_TEST_BPY      a Python that has the bpy module
KILN_TEST_BLENDER  a command that starts Blender; the window tests also need Xvfb and xdotool
KILN_TEST_LTS      Pythons with the bpy modules of LTS releases, for the tests that ask for them
KILN_DEVICE        cpu (the default), or cuda, which skips everything where there is no GPU
"""

import functools
import os
import shlex
import sys
import zipfile
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent
sys.path[:0] = [str(TESTS / "parity"), str(TESTS.parent / "bindings/python")]
os.environ.setdefault("KILN_DEVICE", "cpu")

import kiln  # noqa: E402
from kiln.installed import LIBRARY_FILE  # noqa: E402
from launcher import Blender  # noqa: E402

HOSTS = {"bpy": "KILN_TEST_BPY", "blender": "KILN_TEST_BLENDER"}
PRESENT = [kind for kind, variable in HOSTS.items() if os.environ.get(variable)]
LTS = {
    Path(python).parents[1].name: shlex.quote(python)
    for python in shlex.split(os.environ.get("KILN_TEST_LTS", ""))
}
SHARED_PARAMETERS = ("blender", "any_blender", "lts_blender", "path", "module")

collect_ignore = ["blender/background", "blender/window"]  # These run inside Blender.
if not os.environ.get("KILN_TEST_WINDOWS_ADDON"):  # `make test-windows` sets it.
    collect_ignore.append("windows")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a start of Blender, or a file's fixtures, stay in one process."""
    for item in items:
        chosen = getattr(getattr(item, "callspec", None), "params", {})
        shared = [chosen.get(name) for name in SHARED_PARAMETERS]
        group = [item.path.stem, *(str(getattr(each, "stem", each)) for each in shared if each)]
        item.add_marker(pytest.mark.xdist_group("-".join(group)))


@pytest.fixture(scope="session")
def addon():
    if not os.environ.get("KILN_TEST_ADDON"):
        pytest.fail("KILN_TEST_ADDON is not set; `make test` builds the zip and sets it")
    return Path(os.environ["KILN_TEST_ADDON"]).resolve()


@pytest.fixture(scope="session")
def package(addon, tmp_path_factory):
    """The zip, unpacked."""
    folder = tmp_path_factory.mktemp("package")
    with zipfile.ZipFile(addon) as archive:
        archive.extractall(folder)
    next(folder.glob("bin/kiln*")).chmod(0o755)
    return folder


@pytest.fixture(scope="session")
def library(package):
    """The packaged library, loaded into this process."""
    loaded = kiln.Library(package / "lib" / LIBRARY_FILE)
    if os.environ["KILN_DEVICE"] != "cpu" and (reason := loaded.devices().why_no_gpu):
        pytest.skip(reason)
    return loaded


@pytest.fixture(scope="session")
def installed(addon, library, tmp_path_factory):
    """Gives a Blender of one kind, with the zip unpacked into a clean profile."""

    @functools.cache
    def install(kind):
        if kind not in PRESENT and kind not in LTS:
            pytest.skip(f"{HOSTS[kind]} is not set")
        profile = tmp_path_factory.mktemp(kind)
        blender = Blender(LTS.get(kind) or os.environ[HOSTS[kind]], kind != "blender", profile)
        blender.install(addon)
        return blender

    if not PRESENT:
        pytest.fail("neither KILN_TEST_BPY nor KILN_TEST_BLENDER is set")
    return install


@pytest.fixture(scope="session", params=PRESENT or ["bpy"])
def blender(request, installed):
    """Each Blender in turn."""
    return installed(request.param)


@pytest.fixture(scope="session", params=[*(PRESENT or ["bpy"]), *LTS])
def any_blender(request, installed):
    """The LTS releases too: for what depends on Blender's version."""
    return installed(request.param)


@pytest.fixture(scope="session", params=list(LTS))
def lts_blender(request, installed):
    return installed(request.param)


@pytest.fixture(scope="session")
def one_blender(installed):
    """For suites that are too slow to run in both."""
    return installed(PRESENT[0])


@pytest.fixture(scope="session")
def blender_program(installed):
    return installed("blender")
