"""Each pass is Cycles'."""

import json
from pathlib import Path

import numpy as np
import OpenEXR
import pytest

from judge import judge
from pass_judge import as_composited, as_picture, gathered, pass_faults

SCRIPT = Path(__file__).resolve().with_name("render_passes.py")


class Pair:
    """The passes of two seeds, each (2, height, width, channels)."""

    def __init__(self, paths):
        files = [OpenEXR.File(str(path), separate_channels=True).parts for path in paths]
        self.header = files and files[-1][0].header
        channels = (each for parts in files for part in parts for each in part.channels.items())
        self.passes = gathered((name, channel.pixels) for name, channel in channels)

    def named(self, *names):
        return next(self.passes[name] for name in names if name in self.passes)

    def matte_fields(self, kind):
        key = next(k for k, v in self.header.items() if str(v) == f"ViewLayer.Crypto{kind}")
        fields = ("name", "hash", "conversion", "manifest")
        return key, {field: self.header[key.replace("/name", f"/{field}")] for field in fields}

    def matte(self, kind, code):
        ranks = np.concatenate([self.passes[f"Crypto{kind}0{i}"] for i in range(2)], -1)
        is_it = np.ascontiguousarray(ranks[..., ::2]).view(np.uint32) == int(code, 16)
        return (ranks[..., 1::2] * is_it).sum(-1, keepdims=True)


@pytest.fixture(scope="module")
def rendered(any_blender, tmp_path_factory):
    folder = tmp_path_factory.mktemp("passes")
    done = any_blender.run(SCRIPT, folder)
    assert done.returncode == 0, done.stdout
    return lambda scene: [
        Pair(sorted(folder.glob(f"{scene}-{engine}-*.exr"))) for engine in ("CYCLES", "KILN")
    ]


@pytest.mark.parametrize(
    "scene", ["everything", "fog", "catcher", "panorama", "elliptic_hair", "no_world"]
)
def test_passes_match(rendered, scene):
    cycles, kiln = rendered(scene)
    assert kiln.passes.keys() == cycles.passes.keys()
    for name in cycles.passes:
        is_used = name.startswith("Crypto") or as_composited(cycles.passes, name).any()
        assert is_used, f"the scene leaves {name} empty"
    assert not pass_faults(cycles.passes, kiln.passes)


@pytest.mark.parametrize(
    "names",
    [
        ("Diffuse Color", "DiffCol"),
        ("Glossy Color", "GlossCol"),
        ("Transmission Color", "TransCol"),
    ],
    ids=lambda names: names[1],
)
def test_colour_passes_match_at_every_angle(rendered, names):
    expected, found = (pair.named(*names)[0, 4::8, 4::8] for pair in rendered("swatches"))
    assert expected.max() > 0.5
    np.testing.assert_allclose(found, expected, atol=0.012)  # Cycles 4 has coarse tables.


def test_light_passes_and_groups_add_up(rendered):
    _, kiln = rendered("fog")
    total = kiln.named("Emission", "Emit") + kiln.named("Environment", "Env")
    for kind, short in (
        ("Diffuse", "Diff"),
        ("Glossy", "Gloss"),
        ("Transmission", "Trans"),
        ("Volume", "Volume"),
    ):
        light = kiln.named(f"{kind} Direct", f"{short}Dir") + kiln.named(
            f"{kind} Indirect", f"{short}Ind"
        )
        total += light * (1 if kind == "Volume" else kiln.named(f"{kind} Color", f"{short}Col"))
    combined = kiln.passes["Combined"][..., :3]
    np.testing.assert_allclose(total, combined, rtol=2e-3, atol=1e-4)
    groups = kiln.passes["Combined_key"] + kiln.passes["Combined_rest"]
    np.testing.assert_allclose(groups, combined, rtol=2e-3, atol=1e-4)


@pytest.mark.parametrize("kind", ["Object", "Material", "Asset"])
def test_cryptomatte_picks_match(rendered, kind):
    cycles, kiln = rendered("everything")
    (their_key, theirs), (our_key, ours) = cycles.matte_fields(kind), kiln.matte_fields(kind)
    their_names, our_names = json.loads(theirs.pop("manifest")), json.loads(ours.pop("manifest"))
    assert (our_key, ours) == (their_key, theirs)
    seen = {name: code for name, code in their_names.items() if cycles.matte(kind, code).any()}
    assert len(seen) >= 5
    for name, code in seen.items():
        assert our_names[name] == code
        assert not judge(*(as_picture(pair.matte(kind, code)) for pair in (cycles, kiln))).faults


def test_cryptomatte_keys_are_raw_hashes(rendered, library):
    theirs, ours = (
        {key for key in pair.header if key.startswith("cryptomatte/")}
        for pair in rendered("no_world")
    )
    assert ours == theirs
    id_of_name = library.cryptomatte_id("View Layer.CryptoMaterial")
    assert {key.split("/")[1] for key in ours} != {f"{id_of_name:08x}"[:7]}


def test_shadows_are_denoised_like_cycles(rendered):
    cycles, kiln = rendered("denoised")
    if not cycles.passes:
        pytest.skip("this Blender has no denoiser")
    truth = rendered("catcher")[0].passes["Shadow Catcher"].mean(0)
    theirs, ours, noisy = (
        np.abs(pair.passes[name] - truth).mean()
        for pair, name in (
            (cycles, "Shadow Catcher"),
            (kiln, "Shadow Catcher"),
            (kiln, "Noisy Shadow Catcher"),
        )
    )
    assert ours < 0.7 * noisy
    assert ours < 1.25 * theirs


def test_adaptive_sampling_stops_like_cycles(rendered):
    cycles, kiln = rendered("adaptive")
    verdict = judge(cycles.passes["Combined"], kiln.passes["Combined"])
    assert not verdict.faults
    assert verdict.noise_ratio < 1.2
    theirs, ours = (pair.passes["Debug Sample Count"] for pair in (cycles, kiln))
    assert ours.min() == pytest.approx(theirs.min())
    assert ours.min() < 0.5 * ours.max()
    assert ours.mean() < 1.1 * theirs.mean()
