"""A member of kiln.h reaches C++ and Python, or else the build stops and says why."""

import importlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from codegen import cpp, python
from codegen.irregular import check_against
from codegen.model import HeaderError
from codegen.parser import parse

ROOT = Path(__file__).resolve().parents[2]
HEADER = (ROOT / "plugin/include/kiln/kiln.h").read_text(encoding="utf-8")


def with_members(members, struct="kiln_settings"):
    return HEADER.replace(f"}} {struct};", f"  {members}\n}} {struct};")


def with_declaration(declaration, header=HEADER):
    return header.replace("typedef struct kiln_rect", f"{declaration}\ntypedef struct kiln_rect")


def generate(folder, header):
    (folder / "kiln").mkdir(exist_ok=True)
    (folder / "kiln/kiln.h").write_text(header, encoding="utf-8")
    command = [sys.executable, "-B", "-m", "codegen", folder / "kiln/kiln.h", folder]
    return subprocess.run(command, cwd=ROOT / "build_files", capture_output=True, text=True)


def compile_cpp(folder, source, *options):
    (folder / "main.cpp").write_text(f'#include "plugin/src/api/structs.h"\n{source}')
    includes = [f"-I{path}" for path in (folder, folder / "include", ROOT)]
    command = ["c++", "-std=c++20", "-Wall", "-Wextra", "-Werror", *includes, "main.cpp", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """What is generated from a header with new settings, and a new array in a light."""
    settings = """float haze; /* [default 0.25, 0 to 2] How thick it is. */
      uint32_t noise; /* [default KILN_NOISE_PATTERN_BLUE] */
      const char* look; /* [default "None"] */"""
    enumeration = "enum { KILN_NOISE_PATTERN_WHITE = 0, KILN_NOISE_PATTERN_BLUE = 1 };"
    header = with_declaration(enumeration, with_members(settings)).replace(
        "} kiln_light;", "size_t angle_count; const float* ies; /* [2 per angle] */ } kiln_light;"
    )
    folder = tmp_path_factory.mktemp("extended")
    done = generate(folder, header)
    assert done.returncode == 0, done.stderr
    return folder


def test_a_new_setting_arrives_in_cpp(extended):
    source = r"""
        #include <iostream>
        #include "engine/scene/fields.h"
        using namespace kiln;
        int main() {
          kiln_settings given = api::kDefaults<kiln_settings>;
          std::cout << given.haze << ' ' << scene::Settings().haze << ' ';
          given.haze = 1.5f;
          const scene::Settings settings = api::record_of(given, {});
          std::cout << api::to_c<kiln_settings>(settings).haze << ' ' << settings.look << ' '
                    << (settings.noise == scene::NoisePattern::Blue) << '\n';
          scene::Fields<scene::Settings>::each([](const char* name, auto, auto... range) {
            std::cout << name;
            ((std::cout << ' ' << range.low << ' ' << range.high), ...);
            std::cout << '\n';
          });
        }"""
    built = compile_cpp(extended, source, "-o", "program")
    assert built.returncode == 0, built.stderr
    lines = subprocess.check_output(extended / "program", text=True).splitlines()
    assert [lines[0], *lines[-3:]] == ["0.25 0.25 1.5 None 1", "haze 0 2", "noise 0 1", "look"]


def test_a_new_setting_arrives_in_python(extended, monkeypatch):
    for source in (ROOT / "bindings/python/kiln", extended / "python"):
        shutil.copytree(source, extended / "extended_kiln", dirs_exist_ok=True)
    monkeypatch.syspath_prepend(extended)
    kiln = importlib.import_module("extended_kiln")
    assert (kiln.Settings().haze, kiln.Settings().noise) == (0.25, kiln.NoisePattern.BLUE)
    assert "NoisePattern" in kiln.__all__
    settings = kiln.Settings(haze=1.5, noise=kiln.NoisePattern.WHITE, look="Punchy")
    struct = kiln.abi.Settings()
    kiln.fields.write(settings, struct)
    assert (struct.haze, struct.noise, struct.look) == (1.5, 0, b"Punchy")
    assert kiln.fields.read(kiln.Settings, struct).noise is kiln.NoisePattern.WHITE


def test_cpp_that_leaves_a_member_out_does_not_compile(extended):
    source = """
        struct Misspelt { double frame_seconds; uint32_t pixel_sise; };
        auto options = kiln::api::from_c<Misspelt>(kiln_viewport_options());
        auto light = kiln::api::record_of(kiln_light(), {});"""
    errors = compile_cpp(extended, source, "-fsyntax-only").stderr
    assert "pixel_size" in errors and "LightArrays" in errors


def assert_refused(header, at, message):
    with pytest.raises(HeaderError, match=message) as raised:
        parsed = parse(header)
        cpp.headers(parsed)
        python.modules(parsed)
    assert at in header.splitlines()[raised.value.line - 1]


@pytest.mark.parametrize(
    ("member", "message"),
    [
        ("float haze;", "must open with brackets"),
        ("float haze; /* [defualt 1] */", "must open with brackets"),
        ("float haze; /* Thick. [default 1] */", "brackets must open"),
        ('/* [default "a"] */ const char* haze;', "brackets must open"),
        ("float haze; /* [default 1 */", "brackets must open"),
        ("float haze; /* [default 1, 0 too 2] */", "is not a range"),
        ("float haze; /* [default 3, 0 to 2] */", "outside its range"),
        ("float haze; /* [default 1e39] */", "nor a float"),
        ("float haze[3]; /* [default 1 1] */", "2 numbers instead of 3"),
        ("uint32_t haze; /* [default 0.5] */", "nor a uint32_t"),
        ("uint32_t haze; /* [default -1] */", "nor a uint32_t"),
        ("uint32_t haze; /* [default identity] */", "12 numbers instead of 1"),
        ("uint32_t haze; /* [default KILN_FILTER_BOKS] */", "neither a constant"),
        ("uint32_t haze; /* [default 1, 0 to KILN_MAX_BOUNCE] */", "neither a constant"),
        ("uint32_t haze; /* [default KILN_FILTER_BOX, 0 to 1] */", "can only be"),
        ("float haze; /* [default KILN_FILTER_BOX] */", "must be a uint32_t"),
        ("kiln_bool haze; /* [default 1] */", "default true"),
        ("kiln_id haze; /* [default 1] */", "takes no brackets"),
        ("const float* haze;", "3 per vertex"),
        ("size_t haze;", "counts no array"),
        ("flaot haze; /* [default 1] */", "`flaot` is not known"),
        ("float haze, fog; /* [default 1] */", "cannot read"),
        ("char haze;", "cannot hold"),
        ("const kiln_mesh* haze;", "cannot hold"),
        ("float exposure; /* [default 2] */", "declared twice"),
        ("float lambda; /* [default 1] */", "keyword of Python"),
        ("#ifdef HAZE\nfloat haze; /* [default 1] */", "cannot read"),
    ],
)
def test_a_wrong_member_is_refused_at_its_line(member, message):
    assert_refused(with_members(member), member.splitlines()[0], message)


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        ("union kiln_haze { float a; };", "cannot read"),
        ("#define KILN_HAZE (1 << 2)", "cannot read"),
        ("enum { KILN_HAZE_A, KILN_HAZE_B };", "not of the form"),
        ("enum { KILN_HAZE_A = 0, KILN_HAZE_B = 2 };", "count up from 0"),
        ("enum { KILN_HAZE_A = 0, KILN_HASE_B = 1 };", "their own prefix"),
        ("KILN_API void kiln_haze(kiln_seen* scene);", "is not known"),
        ("typedef struct kiln_haze { float depth; } kiln_haze;", "starts with struct_size"),
    ],
)
def test_a_wrong_declaration_is_refused_at_its_line(declaration, message):
    assert_refused(with_declaration(declaration), declaration, message)


def test_a_default_that_nothing_would_set_is_refused():
    member = "double haze; /* [default 1] */"
    assert_refused(with_members(member, "kiln_progress"), member, "kiln_progress_init")


def test_an_irregularity_must_be_of_something_declared():
    with pytest.raises(HeaderError, match=r"kiln_mesh\.radii"):
        check_against(parse(HEADER.replace("float* radii;", "float* radiuses;")))


def test_brackets_may_wrap():
    header = parse(with_members("float haze; /* [default 1,\n   * 0 to 2] Thick. */"))
    assert header.structs["kiln_settings"].members[-1].range == (0, 2)


def test_a_failure_names_the_file_and_line_and_writes_nothing(tmp_path):
    header = with_members("float haze;")
    line = header.splitlines().index("  float haze;") + 1
    done = generate(tmp_path, header)
    assert done.returncode == 1 and f"kiln.h:{line}: error: haze:" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["kiln"]


def test_a_new_comment_rebuilds_nothing(tmp_path):
    def written(header):
        generate(tmp_path, header).check_returncode()
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.generated.h")}

    first = written(HEADER)
    assert first and written(with_members("/* A remark. */")) == first
