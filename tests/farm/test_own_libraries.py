"""The unpacked zip decodes, converts and merges with its own OpenImageIO, whatever a node has."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import OpenEXR
import pytest
from node import read_exr
from PIL import Image

import kiln

IMAGE_LIBRARIES = re.compile(r"OpenImageIO|OpenColorIO|OpenEXR|libpng|libjpeg|libtiff|libwebp")
BYTES = (200, 100, 50)
CONFIG = """ocio_profile_version: 2.5
roles: {default: Linear, scene_linear: Linear}
displays: {Screen: [!<View> {name: Raw, colorspace: Linear}]}
colorspaces:
  - !<ColorSpace> {name: Linear}
  - !<ColorSpace> {name: Root, to_scene_reference: !<ExponentTransform> {value: [2, 2, 2, 1]}}
"""


@pytest.fixture
def own(package, tmp_path, monkeypatch):
    """The zip's libraries. The environment offers broken ones of the same names."""
    libraries = set(package.glob("lib/kiln/openimageio/*.so*"))
    if not libraries:
        pytest.skip("this build has the system's OpenImageIO, or none")
    for library in libraries:
        (tmp_path / library.name).write_text("another build")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("OCIO", str(tmp_path / "missing.ocio"))
    return libraries


def image_libraries(paths):
    return {Path(path).resolve() for path in paths if IMAGE_LIBRARIES.search(Path(path).name)}


def write_exr(path, values, **header):
    channels = {name: np.full((2, 2), value, np.float32) for name, value in values.items()}
    OpenEXR.File(header, channels).write(str(path))


def colour_of(image, library, session, config):
    """Renders a wall that glows with the image."""
    emission = {"Color": {"link": [2, "Color"]}, "Strength": {"type": "VALUE", "value": 1}}
    nodes = [
        {"type": "ShaderNodeOutputMaterial", "inputs": {"Surface": {"link": [1, "Emission"]}}},
        {"type": "ShaderNodeEmission", "inputs": emission},
        {"type": "ShaderNodeTexImage", "properties": {"image": 1}},
    ]
    graph = json.dumps({"version": 1, "trees": [{"output": 0, "nodes": nodes}]})
    corners = [(-99, -99, -1), (99, -99, -1), (0, 99, -1)]
    with kiln.Scene(library) as scene:
        scene.set_settings(kiln.Settings(width=4, height=4, samples=1, color_config=str(config)))
        scene.set_image(1, image)
        scene.set_material(1, kiln.Material(graph=graph))
        scene.set_mesh(1, kiln.Mesh(positions=corners, corner_vertices=[0, 1, 2]))
        scene.set_object(1, kiln.Object(mesh=1, materials=[1]))
        return session.render_picture(scene)[2, 2, :3]


def test_the_worker_decodes_and_converts_with_them(own, library, tmp_path):
    stored, config = np.array(BYTES) / 255, tmp_path / "config.ocio"
    config.write_text(CONFIG)
    Image.new("RGB", (8, 8), BYTES).save(tmp_path / "a.png")
    Image.new("RGB", (8, 8), BYTES).save(tmp_path / "a.jpg", quality=100)
    write_exr(tmp_path / "a.exr", dict(zip("RGB", stored, strict=True)))
    with kiln.Session(library) as session:
        for name in ("a.png", "a.jpg", "a.exr"):
            for space, expected in (("scene_linear", stored), ("Root", stored**2)):
                image = kiln.Image(path=str(tmp_path / name), color_space=space)
                colour = colour_of(image, library, session, config)
                np.testing.assert_allclose(colour, expected, atol=0.01, err_msg=f"{name} {space}")
        maps = Path(f"/proc/{session.worker_id}/maps").read_text()
    assert image_libraries(re.findall(r"/.*", maps)) == own
    assert "kiln/openimageio" not in Path("/proc/self/maps").read_text()


def test_merge_uses_them(own, package, tmp_path):
    for offset, value in enumerate((1, 2)):
        header = {"cycles.L.samples": "1", "kiln.L.sample_offset": str(offset)}
        write_exr(tmp_path / f"{offset}.exr", {"L.Combined.R": value}, **header)
    command = [package / "bin/kiln", "merge", "0.exr", "1.exr", "-o", "merged.exr"]
    variables = os.environ | {"LD_DEBUG": "files"}
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, check=True)
    assert image_libraries(re.findall(r"calling init: (.*)", done.stderr.decode())) == own
    assert (read_exr(tmp_path / "merged.exr")[0]["L.Combined.R"] == 1.5).all()


def test_their_licences_come_with_them(own):
    texts = "".join(path.read_text() for path in next(iter(own)).parent.glob("licenses/*"))
    for words in ("Apache License", "OpenColorIO", "Independent JPEG Group", "libpng"):
        assert words in texts
