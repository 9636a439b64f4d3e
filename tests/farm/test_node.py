"""Blender as a farm manager runs it."""

import os
import re
import signal

import numpy as np
import pytest
from node import assert_same_channels, read_exr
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


def test_killed_render_goes_on_from_its_checkpoint(node, shot, tmp_path):
    def command(samples):
        code = f"scene.cycles.samples = {samples}; scene.kiln.checkpoint_seconds = 0.05"
        script = node.kiln / "farm/save_as_part.py"
        return "-b", shot, "-E", "KILN", *setting(code), "-P", script, "-o", tmp_path / "#", "-f", 2

    def samples_in(lines):
        return (int(m[1]) for line in lines if (m := re.search(r"\| Sample (\d+)/", line)))

    # Reading a line of a render that never ends also shows that lines are flushed.
    with node.start(*command(1 << 24), KILN_CHECKPOINTS=str(tmp_path / "kept")) as endless:
        seen = next(sample for sample in samples_in(endless.stdout) if sample > 1)
        endless.send_signal(signal.SIGKILL)
    assert os.listdir(tmp_path) == ["kept"]

    pictures, first_samples = [], []
    for folder in (tmp_path / "kept", ""):
        status, output = node.run(*command(seen * 3 // 2 + 2), KILN_CHECKPOINTS=str(folder))
        assert status == 0, output
        pictures.append(read_exr(tmp_path / "2.exr")[0])
        first_samples.append(next(samples_in(output.splitlines())))
    assert first_samples[0] > first_samples[1] == 0
    assert_same_channels(*pictures)


def test_whole_frame_says_which_samples_it_holds(whole_frame):
    header = read_exr(whole_frame)[1]
    assert header["cycles.`touch layer`.001.samples"] == "10"
    assert (header["cycles.Clay.samples"], header["kiln.Clay.sample_offset"]) == ("7", "0")
