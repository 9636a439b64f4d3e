"""What was made for earlier releases goes on working.

Each folder has a release's header. That of 0.1 also has a program, and the scene and picture that
the program saved.
"""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).resolve().parent
RELEASE = HERE / "0.1"
HEADERS = sorted(path.parents[1] for path in HERE.glob("*/kiln/kiln.h"))
INCLUDE = HERE.parents[1] / "plugin/include"


def declarations(folder):
    return re.sub(r"/\*.*?\*/", "", (folder / "kiln/kiln.h").read_text(), flags=re.S)


def members(header):
    """The declarations in each struct."""
    bodies = re.findall(r"typedef struct (\w+) \{(.*?)\}", header, flags=re.S)
    return {name: [" ".join(m.split()) for m in body.split(";")[:-1]] for name, body in bodies}


def assert_released_picture(pixels):
    released = np.fromfile(RELEASE / "picture.f32", np.float32).reshape(16, 16, 4)
    np.testing.assert_allclose(pixels, released[..., : pixels.shape[2]], atol=0.015)


def test_its_program_renders_the_same_picture(package, tmp_path):
    program, libraries = tmp_path / "program", package / "lib"
    link = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lkiln"]
    subprocess.run(["cc", f"-I{RELEASE}", RELEASE / "program.c", "-o", program, *link], check=True)
    pixels = np.frombuffer(subprocess.check_output(program), np.float32)
    assert_released_picture(pixels.reshape(16, 16, 4))


def test_its_scene_and_options_give_the_same_picture(package, tmp_path):
    options = ["-d", "cpu", "-s", "1024", "--seed", "0", "--size", "100%", "-q"]
    picture = tmp_path / "out.pfm"
    command = [package / "bin/kiln", "render", RELEASE / "scene.kiln", *options, "-o", picture]
    subprocess.run(command, check=True)
    pixels = np.frombuffer(picture.read_bytes()[-16 * 16 * 3 * 4 :], np.float32)
    assert_released_picture(pixels.reshape(16, 16, 3))


@pytest.mark.parametrize("release", HEADERS, ids=lambda folder: folder.name)
def test_its_functions_and_constants_are_unchanged(library, release):
    def facts(header):
        found = re.findall(r"^KILN_API [^;]*;|KILN_\w+ = \d+", header, flags=re.M)
        return {" ".join(fact.split()) for fact in found}

    released = declarations(release)
    assert len(facts(released)) > 100
    assert facts(released) <= facts(declarations(INCLUDE))
    for function in re.findall(r"^KILN_API [^(]*?(\w+)\(", released, flags=re.M):
        assert hasattr(library.c, function)


@pytest.mark.parametrize("release", HEADERS, ids=lambda folder: folder.name)
def test_its_structs_only_grow(tmp_path, release):
    """A new member in the old padding would be read from a program that never set it."""
    today, claims = members(declarations(INCLUDE)), ["#include <kiln/kiln.h>"]
    released = members(declarations(release))
    assert len(released) > 15
    for name, old in released.items():
        assert today[name][: len(old)] == old
        if added := [member for member in today[name][len(old) :] if member != "uint32_t unused"]:
            first = re.search(r"(\w+)(\[|\)|$)", added[0])[1]
            claims.append(f"struct old_{name} {{ {'; '.join(old)}; }};")
            claims.append(
                f'_Static_assert(offsetof({name}, {first}) >= sizeof(struct old_{name}), "");'
            )
    assert len(claims) > 1 or release != RELEASE
    (tmp_path / "growth.c").write_text("\n".join(claims))
    subprocess.run(["cc", "-fsyntax-only", f"-I{INCLUDE}", tmp_path / "growth.c"], check=True)
