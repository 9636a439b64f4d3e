"""kiln merge, and the parts that kiln render makes for it."""

import json
import re
from pathlib import Path

import numpy as np
import OpenEXR
import pytest
from node import assert_same_channels, read_exr

HERE = Path(__file__).resolve().parent


@pytest.fixture
def write(tmp_path):
    """Saves a part of one pixel, whose layer is "L"."""

    def save(name, samples, passes, offset=None, width=1, **header):
        if samples:
            header["cycles.L.samples"] = str(samples)
        if offset is not None:
            header["kiln.L.sample_offset"] = str(offset)
        channels = {f"L.{key}": np.full((1, width), v, np.float32) for key, v in passes.items()}
        OpenEXR.File(header, channels).write(str(tmp_path / name))

    return save


@pytest.fixture
def merged(kiln, tmp_path):
    def merge(*parts):
        done = kiln("merge", *parts, "-o", "merged.exr")
        assert done.returncode == 0, done.stderr
        return read_exr(tmp_path / "merged.exr")

    return merge


def pixel(channels):
    return {name.removeprefix("L."): float(values[0, 0]) for name, values in channels.items()}


@pytest.fixture(scope="module")
def exported(blender, tmp_path_factory):
    """Each Blender's parts and whole, of two layers and two eyes, and the scene as a .kiln file."""
    folder = tmp_path_factory.mktemp("parts")
    done = blender.run(HERE / "render_parts.py", folder)
    assert (done.returncode, "Traceback" in done.stdout) == (0, False), done.stdout
    return folder


def test_blenders_parts_give_the_picture_of_one_render(exported, merged):
    channels, header = merged(*(exported / f"part{n}.exr" for n in (3, 1, 2)))
    whole = read_exr(exported / "whole.exr")[0]
    assert_same_channels(channels, whole)
    assert header["cycles.Clay.samples"] == "7"
    with pytest.raises(AssertionError):
        assert_same_channels(read_exr(exported / "part1.exr")[0], whole)


def test_the_commands_parts_give_the_picture_of_one_render(exported, kiln, merged, tmp_path):
    for name, offset, samples in (("a.exr", 0, 2), ("b.exr", 2, 5), ("whole.exr", 0, 7)):
        options = ["--sample-offset", offset, "--samples", samples, "-o", name]
        assert kiln("render", exported / "shot.kiln", *options).returncode == 0
    assert_same_channels(merged("b.exr", "a.exr")[0], read_exr(tmp_path / "whole.exr")[0])


def test_the_commands_passes_are_blenders(exported, kiln, tmp_path):
    assert kiln("render", exported / "shot.kiln", "-o", "out.exr").returncode == 0
    found = {n.split(".", 1)[1]: v for n, v in read_exr(tmp_path / "out.exr")[0].items()}
    channels = read_exr(exported / "one layer.exr")[0]
    assert_same_channels(found, {n.split(".001.", 1)[1]: v for n, v in channels.items()})


def test_the_commands_cryptomatte_names_its_ids(exported, kiln, tmp_path):
    assert kiln("render", exported / "shot.kiln", "-o", "out.exr").returncode == 0
    channels, header = read_exr(tmp_path / "out.exr")
    assert header["cryptomatte/542cafa/name"] == "ViewLayer.CryptoObject"
    named = {int(id, 16) for id in json.loads(header["cryptomatte/542cafa/manifest"]).values()}
    seen = set(channels["ViewLayer.CryptoObject00.r"].view(np.uint32).flat) - {0}
    assert len(seen & named) >= 2


def test_weights_follow_the_sample_count_pass(write, merged):
    write("a.exr", 10, {"Combined.R": 1, "Debug Sample Count.X": 1})
    write("b.exr", 100, {"Combined.R": 5, "Debug Sample Count.X": 0.3})
    expected = {"Combined.R": 4, "Debug Sample Count.X": 40 / 110}
    assert pixel(merged("a.exr", "b.exr")[0]) == pytest.approx(expected)


def test_depth_and_indices_are_the_first_samples(write, merged):
    names = ["Depth.Z", "IndexOB.X", "Material Index.X", "Position.Y"]
    write("late.exr", 4, dict.fromkeys(names, 7), offset=4)
    write("early.exr", 4, dict.fromkeys(names, 3), offset=0)
    assert pixel(merged("late.exr", "early.exr")[0]) == dict.fromkeys(names, 3)


@pytest.mark.parametrize("names", [("DiffDir", "DiffCol"), ("Glossy Indirect", "Glossy Color")])
def test_light_times_colour_stays_the_mean(write, merged, names):
    light, colour = (f"{name}.G" for name in names)
    write("a.exr", 1, {light: 8, colour: 0.25})
    write("b.exr", 1, {light: 2, colour: 0.75})
    found = pixel(merged("a.exr", "b.exr")[0])
    assert found[light] * found[colour] == pytest.approx((8 * 0.25 + 2 * 0.75) / 2)


def test_cryptomatte_ids_are_ranked_anew(write, merged):
    names = [f"CryptoObject0{level}.{letter}" for level in "01" for letter in "rgba"]
    write("a.exr", 1, dict(zip(names, [11, 0.75, -22, 0.25, 0, 0, 0, 0], strict=True)))
    write("b.exr", 3, dict(zip(names, [-22, 0.875, 33, 0.125, 0, 0, 0, 0], strict=True)))
    found = pixel(merged("a.exr", "b.exr")[0])
    assert [found[name] for name in names] == [-22, 23 / 32, 11, 6 / 32, 33, 3 / 32, 0, 0]


def test_refusals_name_the_cause_and_lose_nothing(write, kiln, tmp_path):
    colour = {"Combined.R": 1}
    write("a.exr", 4, colour, offset=0, Frame="1")
    write("overlap.exr", 4, colour, offset=3)
    write("wide.exr", 4, colour, width=2)
    write("other.exr", 4, {"Mist.Z": 1})
    write("silent.exr", None, colour)
    write("later.exr", 4, colour, Frame="2")
    write("whole.exr", 4, colour)
    (tmp_path / "cut.exr").write_bytes((tmp_path / "whole.exr").read_bytes()[:-3])
    (tmp_path / "text.exr").write_text("text")
    (tmp_path / "out.exr").write_text("earlier")
    before = sorted(tmp_path.iterdir())
    causes = {
        "overlap.exr": "both hold sample 3",
        "a.exr": "both hold sample 0",
        "wide.exr": "differ in size",
        "other.exr": "different layers or passes",
        "silent.exr": "does not say how many samples",
        "later.exr": "different frames",
        "cut.exr": "cut off",
        "text.exr": "not an OpenEXR file",
        "none.exr": "No such file",
        "out.exr": "one of the parts",
    }
    for part, cause in causes.items():
        done = kiln("merge", "a.exr", part, "-o", "out.exr")
        assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
    done = kiln("merge", "a.exr", "whole.exr", "-o", "out.exr", disk_bytes=300)
    assert (done.returncode, "out.exr: File too large" in done.stderr) == (1, True), done.stderr
    assert (tmp_path / "out.exr").read_text() == "earlier"
    assert sorted(tmp_path.iterdir()) == before


def test_parts_of_different_scenes_need_force(exported, kiln):
    done = kiln("merge", exported / "part1.exr", exported / "moved.exr", "-o", "out.exr")
    assert (done.returncode, "different scenes" in done.stderr) == (1, True), done.stderr
    assert kiln(*done.args[1:], "--force").returncode == 0


@pytest.mark.parametrize(("parts", "missing"), [((1, 3), "2 to 3"), ((1, 2), "4 to 6")])
def test_a_missing_part_is_named_and_can_be_added_once(exported, kiln, merged, parts, missing):
    paths = {number: exported / f"part{number}.exr" for number in (1, 2, 3)}
    done = kiln("merge", *(paths[number] for number in parts), "-o", "some.exr")
    assert (done.returncode, f"the samples {missing} " in done.stderr) == (0, True), done.stderr
    done = kiln("merge", "some.exr", paths[parts[1]], "-o", "twice.exr")
    assert (done.returncode, "both hold sample" in done.stderr) == (1, True), done.stderr
    (late,) = paths.keys() - parts
    assert kiln("merge", "some.exr", paths[late], "-o", "all.exr").stderr == ""
    assert_same_channels(merged("some.exr", paths[late])[0], read_exr(exported / "whole.exr")[0])


def test_files_carry_cycles_time_stamps(exported):
    header = read_exr(exported / "whole.exr")[1]
    for kind in ("total", "render", "synchronization"):
        assert re.fullmatch(r"\d\d:\d\d\.\d\d", header[f"cycles.Clay.{kind}_time"])


def test_a_full_disk_fails_a_merge_to_its_last_byte(exported, kiln, tmp_path):
    merge = ("merge", *exported.glob("part*.exr"), "-o", "out.exr")
    assert kiln(*merge).returncode == 0
    earlier = (tmp_path / "out.exr").read_bytes()
    done = kiln(*merge, disk_bytes=len(earlier) - 1)
    assert (done.returncode, "File too large" in done.stderr) == (1, True), done.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [earlier]


@pytest.mark.parametrize("kind", "exr pfm png tga bmp webp jpg tif hdr".split())
def test_a_full_disk_damages_no_earlier_picture(exported, kiln, tmp_path, kind):
    name = f"out.{kind}"
    render = ("render", exported / "shot.kiln", "-q", "-o", name)
    assert kiln(*render).returncode == 0
    earlier = (tmp_path / name).read_bytes()
    done = kiln(*render, disk_bytes=len(earlier) - 40)
    assert (done.returncode, "File too large" in done.stderr) == (1, True), done.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [earlier]
