"""Blender as a farm manager runs it."""

import re

import numpy as np
import pytest
from node import read_exr
from PIL import Image


def setting(code):
    return "--python-expr", f"import bpy; scene = bpy.context.scene; {code}"


def code_files(root):
    """Root can write anywhere, and then Python and Blender leave their caches."""
    return {p: p.stat().st_mtime_ns for p in root.glob("system/kiln/**/*.*") if p.suffix != ".pyc"}


def test_animation_needs_no_profile_and_logs_nothing_alarming(node, shot, tmp_path):
    before = code_files(node.extensions)
    arguments = ("-b", shot, "-E", "KILN", "-o", tmp_path / "frame", "-a")
    status, output = node.run(*arguments, KILN_DEVICE="auto")
    assert status == 0, output
    frames = [np.asarray(Image.open(path)).astype(int) for path in sorted(tmp_path.iterdir())]
    assert len(frames) == 3
    assert np.abs(frames[0] - frames[2]).mean() > 2
    for samples in (10, 7):
        assert len(re.findall(rf"\| Sample {samples}/{samples}$", output, flags=re.M)) == 3, output
    assert not re.search(r"Sample \d+/\d+[^\d\n]", output)
    assert not re.search("Error|Warning", output, flags=re.I), output
    assert code_files(node.extensions) == before


@pytest.mark.parametrize("frames", [("-f", "1..2"), ("-a",)])
def test_failed_layer_fails_the_frame(node, shot, tmp_path, frames):
    """The first layer renders, and the second has too few samples to split."""
    arguments = ("-b", shot, "-E", "KILN", "-o", tmp_path / "frame", *frames)
    status, output = node.run(*arguments, KILN_SAMPLE_PART="1/8")
    assert status != 0
    assert "Sample 1/1" in output
    assert "8 parts of 7 samples" in output
    assert not list(tmp_path.iterdir())


def test_a_file_saved_with_kiln_needs_no_engine_option(node, shot, tmp_path):
    save = f"bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'kiln.blend')!r})"
    assert node.run("-b", shot, "-E", "KILN", *setting(save))[0] == 0
    status, output = node.run("-b", "-y", tmp_path / "kiln.blend", "-o", tmp_path / "#", "-f", 1)
    assert (status, "Finished on" in output, "Error" in output) == (0, True, False), output


def test_whole_frame_says_which_samples_it_holds(whole_frame):
    header = read_exr(whole_frame)[1]
    assert header["cycles.`touch layer`.001.samples"] == "10"
    assert (header["cycles.Clay.samples"], header["kiln.Clay.sample_offset"]) == ("7", "0")
