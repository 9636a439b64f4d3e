"""Each kind of bake is Cycles'."""

from pathlib import Path

import numpy as np
import pytest

from judge import judge

SCRIPT = Path(__file__).resolve().with_name("bake_cases.py")
# Blender hands over its texels otherwise in some versions, and all else is the same.
FOR_EACH_VERSION = ("type_", "attribute_on_corners", "selected_normals", "scene_several")


def faults_of(blender, folder, prefixes):
    done = blender.run(SCRIPT, folder, *prefixes)
    assert done.returncode == 0, done.stdout[-3000:]
    paths, faults = sorted(folder.glob("*.npz")), {}
    assert all(any(path.name.startswith(prefix) for path in paths) for prefix in prefixes)
    for path in paths:
        with np.load(path) as results:
            assert results["CYCLES"][..., :3].any(), f"{path.stem} bakes nothing"
            faults[path.stem] = judge(results["CYCLES"], results["KILN"]).faults
    return {name: found for name, found in faults.items() if found}


@pytest.mark.parametrize(
    "prefixes",
    [
        ("type_", "normal_", "mirrored", "margin_", "view_"),
        ("filter_",),
        ("look_", "scene_", "attribute_", "selected_"),
    ],
    ids=lambda prefixes: prefixes[0].strip("_"),
)
def test_bakes_match_cycles(one_blender, tmp_path, prefixes):
    assert not faults_of(one_blender, tmp_path, prefixes)


def test_bakes_match_cycles_of_lts_releases(lts_blender, tmp_path):
    assert not faults_of(lts_blender, tmp_path, FOR_EACH_VERSION)
