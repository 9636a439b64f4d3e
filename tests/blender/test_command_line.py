"""Installing the zip, and rendering as a farm does."""

import json
import shlex
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from launcher import Blender

ROOT = Path(__file__).resolve().parents[2]
SMALL = (
    "import bpy; s = bpy.context.scene; s.render.resolution_percentage = 3; s.frame_end = 2;"
    "s.cycles.use_denoising = s.cycles.use_adaptive_sampling = False; s.cycles.samples = {}"
)


def start(blender, *arguments, **variables):
    return subprocess.Popen(
        [*shlex.split(blender.command), *map(str, arguments)],
        env=blender.environment(**variables),
        cwd=blender.profile,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def finish(process):
    output = process.communicate(timeout=300)[0]
    return process.returncode, output


def animation(blender, folder, samples=2, **variables):
    settings = ["--python-expr", SMALL.format(samples), "-E", "KILN", "-o", folder / "frame"]
    return start(blender, "-b", *settings, "-a", **variables)


@pytest.fixture(scope="module")
def farm(blender_program, addon, tmp_path_factory):
    """A clean profile, into which Blender itself has installed the zip."""
    blender = Blender(blender_program.command, False, tmp_path_factory.mktemp("prófile 1"))
    for command in (["validate"], ["install-file", "-r", "user_default", "-e"]):
        status, output = finish(start(blender, "--command", "extension", *command, addon))
        assert status == 0, output
    return blender


def test_animation_saves_its_frames(farm, tmp_path):
    status, output = finish(animation(farm, tmp_path))
    assert status == 0, output
    first, second = (np.asarray(Image.open(path)) for path in sorted(tmp_path.iterdir()))
    assert first[..., :3].std() > 5
    np.testing.assert_allclose(first, second, atol=1)


@pytest.mark.parametrize("device", ["abacus", "cuda:99"])
def test_failed_render_saves_nothing(farm, tmp_path, device):
    status, output = finish(animation(farm, tmp_path, KILN_DEVICE=device))
    assert status != 0
    assert device in output
    assert not list(tmp_path.iterdir())


def test_interrupted_render_saves_nothing(farm, tmp_path):
    process = animation(farm, tmp_path, samples=1 << 24)
    assert any("Sample " in line for line in process.stdout)
    process.send_signal(signal.SIGINT)
    assert finish(process)[0] != 0
    assert not list(tmp_path.iterdir())


def test_report_tells_a_script_by_its_status(farm, tmp_path):
    blend, saved = tmp_path / "shot.blend", tmp_path / "report.json"
    make = (
        "import bpy; bpy.context.scene.cycles.use_denoising = False;"
        "bpy.data.lights['Light'].type = 'SUN'; bpy.data.objects['Light'].scale.z = 0;"
        f"bpy.ops.wm.save_as_mainfile(filepath={str(blend)!r})"
    )
    finish(start(farm, "-b", "--python-expr", make))
    status, output = finish(start(farm, "--command", "kiln_report", blend, "--json", saved))
    assert status == 1, output
    (entry,) = json.loads(saved.read_text())["differences"]
    assert (entry["feature"], entry["objects"]) == ("flattened_spot", ["Light"])


def test_make_render_draws_the_demo(one_blender, addon, tmp_path):
    script, picture = ROOT / "build_files/render_picture.py", tmp_path / "render.png"
    done = one_blender.run(script, addon, picture, "--samples=4", "--percent=10")
    assert done.returncode == 0, done.stdout
    assert "not supported" not in done.stdout
    assert "Sample 4/4" in done.stdout
    red, _, blue = np.asarray(Image.open(picture))[..., :3].astype(int).transpose(2, 0, 1)
    assert (red - blue)[10:25, 75:100].mean() > 50  # The fire.
    assert (blue - red)[40:52, 74:86].mean() > 30  # The cobalt jar.
