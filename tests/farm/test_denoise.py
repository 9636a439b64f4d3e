"""kiln denoise, on small frames of flat grey under noise."""

import numpy as np
import OpenEXR
import pytest
from node import read_exr

GUIDES = {"Denoising Albedo": ("RGB", 0.5), "Denoising Normal": ("XYZ", 0.5)}
GUIDES |= {"Denoising Motion": ("XYZ", 0)}


@pytest.fixture
def write(tmp_path):
    def save(name, seed, passes=GUIDES, color="Combined", **header):
        random = np.random.default_rng(seed)
        channels = {f"L.Combined.{each}": np.ones((24, 40), np.float32) for each in "RGBA"}
        channels |= {f"L.{color}.{each}": random.random((24, 40), np.float32) for each in "RGBA"}
        channels["L.Depth.Z"] = random.random((24, 40)).astype(np.float16)
        for kind, (letters, value) in passes.items():
            for each in letters:
                channels[f"L.{kind}.{each}"] = np.full((24, 40), value, np.float32)
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        OpenEXR.File({"cycles.L.samples": "4"} | header, channels).write(str(path))
        return path

    return save


@pytest.fixture
def denoise(kiln, denoiser):
    return lambda *arguments, **limits: kiln(
        "denoise", *arguments, "-d", "cpu", "--library", denoiser, **limits
    )


def red(path):
    return read_exr(path)[0]["L.Combined.R"]


@pytest.fixture
def is_blended(denoise, tmp_path):
    def compare(source, result):
        assert denoise(source, "-o", "alone").returncode == 0
        return (red(tmp_path / "alone" / source.name) != red(tmp_path / result / source.name)).any()

    return compare


def test_frames_come_in_any_order_and_keep_all_else(write, denoise, is_blended, tmp_path):
    frames = [write(f"in/v2 é_{number}.exr", number, Note="kept") for number in (10, 9, 11)]
    before = [path.read_bytes() for path in frames]
    done = denoise(*frames, "-o", "new/out")
    assert (done.returncode, done.stderr) == (0, "")
    assert [is_blended(path, "new/out") for path in frames] == [True, False, True]
    assert [path.read_bytes() for path in frames] == before
    (old, _), (new, header) = read_exr(frames[0]), read_exr(tmp_path / "new/out" / frames[0].name)
    assert header["Note"] == "kept"
    assert new["L.Combined.R"].std() < old["L.Combined.R"].std() / 4
    for name in old.keys() - {f"L.Combined.{each}" for each in "RGB"}:
        np.testing.assert_array_equal(new[name], old[name], strict=True)


@pytest.mark.parametrize("given", ["in", "in/", "in/a##.exr", "in/a#"])
def test_a_folder_or_a_pattern_names_the_frames(write, denoise, tmp_path, given):
    for name in ("a01.exr", "a02.exr", "poster.exr"):
        write(f"in/{name}", 1)
    (tmp_path / "in/a03.txt").touch()
    assert denoise(given, "-o", "out").returncode == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a01.exr", "a02.exr"]


def test_the_noisy_image_and_cycles_vectors_will_do(write, denoise, tmp_path):
    passes = {key: value for key, value in GUIDES.items() if "Motion" not in key}
    write("1.exr", 1, passes | {"Vector": ("XYZW", 0)}, "Noisy Image")
    assert denoise("1.exr", "-o", "out").returncode == 0
    assert red(tmp_path / "out/1.exr").mean() == pytest.approx(0.5, abs=0.05)


def test_each_view_is_a_sequence_and_a_new_camera_starts_afresh(write, denoise, is_blended):
    left = [write(f"in/{i}_L.exr", i, Camera=name) for i, name in enumerate("AABB")]
    right = write("in/4_R.exr", 9, Camera="B")
    assert denoise("in", "-o", "out").returncode == 0
    assert [is_blended(path, "out") for path in [*left, right]] == [False, True, False, True, False]


def test_missing_and_damaged_frames_are_named(write, denoise, is_blended, tmp_path):
    frames = {number: write(f"in/{number:04}.exr", number) for number in (2, 3, 4, 5, 6, 9, 10)}
    frames[3].write_bytes(frames[3].read_bytes()[:-900])
    frames[5].write_bytes(b"")  # Blender's placeholder.
    write("in/0010.exr", 10, {})
    done = denoise("in", "-o", "out", "--start", "01", "--end", "11")
    assert done.returncode == 1
    expected = ["Frame 1 of ####.exr is missing", "0003.exr is cut off", "0005.exr is not an"]
    expected += ["Frames 7 to 8 of", "0010.exr is not denoised: it has no layer", "Frame 11 of"]
    for line, words in zip(done.stderr.splitlines(), expected, strict=True):
        assert words in line
    assert sorted(int(path.stem) for path in (tmp_path / "out").iterdir()) == [2, 4, 6, 9]
    assert not any(is_blended(frames[number], "out") for number in (4, 6, 9))


def test_frames_with_a_step_start_afresh(write, denoise, is_blended):
    frames = [write(f"in/{number}.exr", number) for number in (1, 4)]
    assert denoise("in", "-o", "out", "--step", "3", "--end", "6").returncode == 0
    assert not is_blended(frames[1], "out")
    assert "Frame 7 of" in denoise("in", "-o", "out", "--step", "3", "--end", "8").stderr


def test_no_input_is_overwritten(write, denoise, tmp_path):
    frames = [write(f"in/{number}.exr", number) for number in (1, 2)]
    before = [path.read_bytes() for path in frames]
    (tmp_path / "link").symlink_to("in")
    (tmp_path / "crossed").mkdir()
    (tmp_path / "crossed/1.exr").symlink_to(frames[1])
    for folder in ("in", "./in/", "link", "crossed"):
        done = denoise("in", "-o", folder)
        assert (done.returncode, "it is one of the frames" in done.stderr) == (1, True)
    assert [path.read_bytes() for path in frames] == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["poster.exr"], "poster.exr has no frame number"),
        (["absent"], "absent does not exist"),
        (["a/1.exr", "b/1.exr"], "are both frame 1"),
        (["a/other###"], "no numbered OpenEXR files in a/other###"),
        (["a/2.exr"], "a/2.exr cannot be read"),
        (["a", "--step", "0"], "--step must be at least 1"),
        (["a", "--start", "5"], "The first frame, 5, comes after the last, 1"),
    ],
)
def test_wrong_arguments_are_named(write, denoise, arguments, words):
    for name in ("poster.exr", "a/1.exr", "b/1.exr"):
        write(name, 1)
    done = denoise(*arguments, "-o", "out")
    assert (done.returncode, words in done.stderr) == (1, True), done.stderr


def test_a_full_disk_leaves_no_frame(write, denoise, tmp_path):
    done = denoise(write("1.exr", 1), "-o", "out", disk_bytes=3000)
    assert (done.returncode, "Cannot write" in done.stderr) == (1, True)
    assert not list((tmp_path / "out").iterdir())


def test_without_a_denoiser_nothing_is_written(write, kiln, tmp_path):
    done = kiln("denoise", write("1.exr", 1), "-o", "out", "-d", "cpu", "--library", "nowhere")
    if not done.returncode:
        pytest.skip("Open Image Denoise is installed")
    assert "--library" in done.stderr
    assert not list((tmp_path / "out").iterdir())
