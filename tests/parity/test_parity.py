"""Kiln's picture is Cycles'."""

import os
from pathlib import Path

import numpy as np
import pytest

from comparison import Comparison
from judge import judge

CASES = Path(__file__).resolve().with_name("cases")
# Prefixes of the cases that must match. A feature that lands adds its own.
MATCHING = [
    "core/",
    "hair/info_",
    "hair/particle_hair_from_emitter",
    "hair/shaders_on_ribbons",
    "nodes/Attribute",
    "nodes/bumps_from_behind",
    "nodes/groups_reroutes_and_muting",
    "nodes/ies_lamp",
    "nodes/image_",
    "nodes/link_on_hidden_socket",
    "nodes/occlusion_and_bevels",
    "nodes/random_shaders_2",
    "nodes/ray_portals",
    "nodes/sky_",
    "nodes/tangents_",
    "nodes/thin_",
    "scene/adaptive_subdivision",
    "scene/culling",
    "scene/displaced_meshes_",
    "scene/geometry_node_instances",
    "scene/holdout_",
    "scene/light_linking",
    "scene/linking_",
    "scene/catcher_",
    "scene/fast_gi_",
    "scene/portal_",
    "scene/instance",
    "scene/material_override",
    "scene/panorama_equirectangular",
    "scene/motion_by_velocity",
    "scene/motion_of_",
    "scene/object_attributes",
    "scene/particle_info",
    "scene/point_info",
    "scene/pointiness_and_islands",
    "scene/precision_tiny",
    "scene/ray_visibility",
    "subsurface/",
    "scene/shutter_rolling",
    "volume/",
]


@pytest.fixture(scope="module")
def blends(one_blender, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    made = one_blender.run(CASES / "make.py", folder, *MATCHING)
    assert made.returncode == 0, made.stdout
    assert "NOT BUILT" not in made.stdout
    return {f"{path.parent.name}/{path.stem}": path for path in sorted(folder.rglob("*.blend"))}


@pytest.fixture(scope="module")
def comparison(one_blender):
    return Comparison(one_blender, gpu=os.environ["KILN_DEVICE"] != "cpu")


@pytest.fixture(scope="module")
def references(comparison, blends):
    # Never from the cache: Blender orders a new sphere's faces, and so its particles, by chance.
    found = comparison.fresh_references(list(blends.values()))
    return dict(zip(blends, found, strict=True))


def test_cases_match_cycles(comparison, blends, references):
    assert all(any(name.startswith(prefix) for name in blends) for prefix in MATCHING)
    faults = {}
    for name, candidate in zip(blends, comparison.candidates(list(blends.values())), strict=True):
        failures = [found for found in (references[name], candidate) if isinstance(found, str)]
        if found := failures or judge(references[name].pixels, candidate.pixels).faults:
            faults[name] = found
    assert not faults, "\n".join(f"{name}: {'; '.join(found)}" for name, found in faults.items())


@pytest.mark.parametrize(
    "fault",
    [
        lambda pixels: pixels * (1.04, 1.04, 1.04, 1),
        lambda pixels: np.roll(pixels, 1, axis=2),
        lambda pixels: pixels[..., [2, 1, 0, 3]],
        lambda pixels: pixels[[0, 0]],
    ],
    ids=["brighter", "shifted", "swapped", "seedless"],
)
def test_judge_notices(references, fault):
    pixels = references["core/camera_perspective"].pixels
    assert judge(pixels, fault(pixels[::-1])).faults
    assert not judge(pixels, pixels[::-1]).faults
