"""What was written against cf40eb8, or stored with it, goes on working.

The folder has that release's Python bindings, the names of its settings and flags, a scene with
its passes and its checkpoint, and a .blend file with its checkpoint.
"""

import dataclasses
import enum
import importlib.util
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import kiln
from kiln.installed import LIBRARY_FILE

RELEASE = Path(__file__).resolve().with_name("cf40eb8")


@pytest.fixture(scope="module")
def old_kiln():
    spec = importlib.util.spec_from_file_location("old_kiln", RELEASE / "python/kiln/__init__.py")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def render_rich(bindings, library, **options):
    passes = {}

    def keep(tile):
        passes.update({name: values.copy() for name, values in tile.passes.items()})

    with bindings.Session(library) as session:
        scene = bindings.Scene(library, RELEASE / "rich.kiln")
        return passes, session.render(scene, on_tile=keep, **options)


def test_its_bindings_render_its_scene(old_kiln, package):
    if os.environ["KILN_DEVICE"] != "cpu" and not any(package.rglob("libkiln_image.so")):
        pytest.skip("this build has no image module, and the scene has a packed file")
    passes, _ = render_rich(old_kiln, old_kiln.Library(package / "lib" / LIBRARY_FILE))
    with np.load(RELEASE / "rich.npz") as released:
        assert passes.keys() == set(released)
        for name, found in passes.items():
            expected = released[name]
            if name.startswith("Crypto"):
                assert (found[..., 0] == expected[..., 0]).mean() > 0.97
            else:
                np.testing.assert_allclose(found.mean((0, 1)), expected.mean((0, 1)), 0.02, 0.002)
                assert np.abs(found - expected).mean() < 0.06 * np.abs(expected).mean(), name


def test_its_checkpoint_is_resumed(library, tmp_path):
    checkpoint = kiln.Checkpoint(shutil.copy(RELEASE / "rich.checkpoint", tmp_path))
    passes, statistics = render_rich(kiln, library, checkpoint=checkpoint)
    assert statistics.paths == 0
    with np.load(RELEASE / "rich.npz") as released:
        for name in released:
            np.testing.assert_allclose(passes[name], released[name], 1e-3, 1e-3, err_msg=name)


def parameters(function):
    listed = inspect.signature(function).parameters.values()
    return [(each.name, each.kind, repr(each.default)) for each in listed]


def test_its_python_names_mean_the_same(old_kiln):
    assert set(old_kiln.__all__) <= set(kiln.__all__)
    for name in old_kiln.__all__:
        old, new = getattr(old_kiln, name), getattr(kiln, name)
        if not inspect.isclass(old):
            assert old == new
        elif issubclass(old, enum.Enum):
            assert old.__members__.items() <= new.__members__.items()
        else:
            for member in dir(old):
                if not member.startswith("_") and not dataclasses.is_dataclass(old):
                    assert hasattr(new, member), (name, member)
            for member, function in inspect.getmembers(old, inspect.isfunction):
                if member == "__init__" or not member.startswith("_"):
                    was, now = parameters(function), parameters(getattr(new, member))
                    assert now[: len(was)] == was, (name, member)
                    assert all("_empty" not in added[2] for added in now[len(was) :])


def test_its_commands_keep_their_flags(package):
    for command, flags in json.loads((RELEASE / "commands.json").read_text()).items():
        text = subprocess.check_output([package / "bin/kiln", *command.split(), "-h"], text=True)
        assert set(flags) <= set(re.findall(r"--?[a-z][a-z-]*", text)), command


def test_its_blend_file_keeps_its_settings_and_resumes(blender_program, tmp_path):
    shutil.copy(RELEASE / "shot.blend", tmp_path)
    (checkpoint,) = Path(
        shutil.copytree(RELEASE / "checkpoints", tmp_path / "checkpoints")
    ).iterdir()
    before = checkpoint.read_bytes()
    done = blender_program.run(RELEASE.with_name("open_shot.py"), tmp_path / "shot.blend")
    assert done.returncode == 0, done.stdout
    assert list(checkpoint.parent.iterdir()) == [checkpoint]
    assert checkpoint.read_bytes() == before
