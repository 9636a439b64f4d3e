import subprocess
from pathlib import Path

import pytest

from setup import blender, toolbox

ROOT = Path(__file__).resolve().parents[2]


def test_a_download_that_was_cut_off_is_made_again_and_a_whole_one_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def cut_off(folder):
        (folder / "half").mkdir(parents=True)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        toolbox.provide("tool", cut_off)
    folder = toolbox.provide("tool", Path.mkdir)
    assert not (folder / "half").exists()
    assert toolbox.provide("tool", lambda _: pytest.fail("installed twice")) == folder


@pytest.mark.parametrize(
    ("says", "is_taken"),
    [("Blender 3.4.1", False), ("A warning\nBlender 4.2.0 LTS", True), ("Blender 10.0", True)],
)
def test_blender_on_path_is_taken_from_4_2_on(tmp_path, monkeypatch, says, is_taken):
    program = tmp_path / "blender"
    program.write_text(f"#!/bin/sh\necho '{says}'\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert blender.blender_on_path() == (str(program) if is_taken else None)


def test_the_newest_bpy_whose_python_can_be_had_is_installed(monkeypatch, tmp_path):
    offers = {"3.11": (5, 0, 1), "3.13": (5, 10, 0), "3.14": (6, 0, 0)}
    installed = []
    monkeypatch.setattr(blender, "newest_bpy_for", lambda python: offers.get(python, ()))
    monkeypatch.setattr(blender, "find_python", lambda version: version != "3.14" and version)
    monkeypatch.setattr(blender, "make_environment", lambda _, *what: installed.extend(what))
    blender.install_bpy(tmp_path)
    assert installed == ["3.13", "bpy==5.10.0"]


def test_the_name_of_a_missing_blend_file_stays_text(tmp_path):
    name = f"it's $(shell touch {tmp_path}/made) `touch {tmp_path}/made` $x é.blend"
    command = ["make", "-C", ROOT, "render", f"BLEND={name}", "KILN_SKIP_PACKAGES=1"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode != 0
    assert f"there is no file {name}\n" in result.stderr
    assert not (tmp_path / "made").exists()
