"""Kiln's picture is Cycles', in every case."""

import os

import numpy as np
import pytest

from case_store import CASES, MODULES, stored_cases
from comparison import Comparison
from judge import judge

# These may differ, for the reason given, and then the render must warn with the words given.
REPORTED = {
    # Cycles never meets a point from inside, so its rays get lost there.
    "crossing/skin_on_a_point": "subsurface scattering on points",
    "crossing/volume_in_a_point": "volumes in points",
    # Each engine leaves out other ones.
    "crossing/volumes_past_the_limit": "31 volumes",
}
# For the LTS releases: cases that take in what Kiln does by Blender's version, by their files.
BY_VERSION = {
    "caustics": ("caustics/lens", "caustics/sun_", "caustics/under_water_area"),
    "clamps": ("clamp/spots_in_tree",),
    "crossings": tuple(
        f"crossing/{name}"
        for name in (
            "creases_on_matte",
            "hair_shadow_in",
            "seen_from_e",
            "sharp_edges",
            "texture_on",
        )
    ),
    "displacement": ("nodes/", "scene/adaptive_", "scene/displaced_meshes_both"),
    "every_node": ("nodes/BsdfDiffuse", "nodes/BsdfTransparent", "nodes/TexSky"),
    "instancing": ("scene/object_attributes", "scene/terminator_offsets"),
    "media": ("subsurface/", "volume/procedural_cloud", "volume/voxel_files"),
    "roles": ("scene/fast_gi_replace",),
    "settings": ("core/principled_coat", "core/principled_glass", "nodes/principled_thin_film"),
    "shaders": ("nodes/bumps_", "nodes/thin_films"),
    "strands": ("hair/info_curve_types",),
    "subdivision": ("subdivision/at", "subdivision/creases", "subdivision/flat_and_sharp_d"),
    "textured_media": ("volume/fog_layer_in_b", "volume/long_biased"),
    "textures": ("nodes/image_float_alpha", "nodes/tangents_"),
    "trees": ("nodes/attributes", "nodes/light_with_nodes", "nodes/sky_"),
}


def rendered(blender, module, prefixes=()):
    """Each case's name, with Cycles' outcome and Kiln's."""
    folder = stored_cases(blender, module, prefixes)
    blends = sorted(folder.rglob("*.blend"))
    names = [f"{path.parent.name}/{path.stem}" for path in blends]
    assert names
    assert all(any(name.startswith(prefix) for name in names) for prefix in prefixes)
    comparison = Comparison(blender, gpu=os.environ["KILN_DEVICE"] != "cpu", cache=folder)
    return zip(names, comparison.references(blends), comparison.candidates(blends), strict=True)


def faults_of(name, reference, candidate):
    if failures := [found for found in (reference, candidate) if isinstance(found, str)]:
        return failures
    if name in REPORTED:
        words = REPORTED[name]
        return [] if words in " ".join(candidate.warnings) else [f"no warning of {words}"]
    return judge(reference.pixels, candidate.pixels).faults


def assert_all_match(cases):
    faults = [f"{case[0]}: {'; '.join(found)}" for case in cases if (found := faults_of(*case))]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("module", MODULES, ids=lambda path: path.stem)
def test_cases_match_cycles(one_blender, module):
    assert_all_match(rendered(one_blender, module))


@pytest.mark.parametrize("module", BY_VERSION)
def test_cases_match_cycles_of_lts_releases(lts_blender, module):
    assert_all_match(rendered(lts_blender, CASES / f"{module}.py", BY_VERSION[module]))


@pytest.fixture(scope="module")
def reference_pixels(one_blender):
    folder = stored_cases(one_blender, CASES / "settings.py")
    blend = folder / "core/camera_perspective.blend"
    return Comparison(one_blender, cache=folder).references([blend])[0].pixels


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
def test_judge_notices(reference_pixels, fault):
    pixels = reference_pixels
    assert judge(pixels, fault(pixels[::-1])).faults
    assert not judge(pixels, pixels[::-1]).faults
