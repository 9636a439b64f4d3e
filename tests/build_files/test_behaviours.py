"""kernel/data/behaviours.def is the only place that knows what each version of Blender does."""

import os
import re
import runpy
import shutil
import sys
from types import SimpleNamespace

import pytest

from checks.style import ROOT, files

TABLE = ROOT / "kernel/data/behaviours.def"
PAGE = ROOT / "docs/blender-versions.md"
ROW = re.compile(r'BEHAVIOUR\((\w+), (0|[1-9]\d\d), (0|[1-9]\d\d), "([^"|]+\.)"\)')
USE = re.compile(r'\(Behaviour::(\w+)\)|blender_has\("(\w+)"\)')
COMPARISON = re.compile(
    r"""
    \bapp\.version(_file)?\b
    | \b(?i:blender_version)\w*(\(\))? \s+ ([<>]=? \s | [=!]= \s \d)
    | (\s[<>]=? | \d \s [=!]=) \s+ [\w.>()-]* (?i:blender_version)
    | \bversion_?(\(\))? \s+ ([<>]=?|[=!]=) \s+ (\d{3}\b | \(\d+,)
    """,
    re.VERBOSE,
)


def rows():
    lines = TABLE.read_text().splitlines()
    found = {line: ROW.fullmatch(line) for line in lines if line and not line.startswith("//")}
    assert [line for line, row in found.items() if not row] == []
    return [(row[1], int(row[2]), int(row[3]), row[4]) for row in found.values()]


def product():
    sources = files("kernel", "engine", "plugin", "addon", "bindings")
    return {str(path): (ROOT / path).read_text() for path in sources}


def module_in(version, folder, monkeypatch):
    """addon/behaviours.py, laid out as in the extension's zip."""
    shutil.copy(TABLE, folder)
    monkeypatch.setitem(sys.modules, "bpy", SimpleNamespace(app=SimpleNamespace(version=version)))
    return runpy.run_path(shutil.copy(ROOT / "addon/behaviours.py", folder))


def test_every_row_has_a_range():
    for name, first, without, _ in rows():
        assert first < without if without else first > 0, name


def test_every_row_is_used_and_every_use_has_a_row():
    used = {cpp or python for text in product().values() for cpp, python in USE.findall(text)}
    assert used == {name for name, *_ in rows()}


def test_python_names_behaviours_by_literals():
    """A name that is computed would escape the test above."""
    computed = re.compile(r'(?<!def )blender_has\((?!"\w+"\))')
    assert [path for path, text in product().items() if computed.search(text)] == []


def test_no_other_file_compares_versions():
    comparing = [path for path, text in product().items() if COMPARISON.search(text)]
    assert comparing == ["addon/behaviours.py"]


@pytest.mark.parametrize(
    ("line", "compares"),
    [
        ("if (scene.settings.blender_version < 500) return;", True),
        ("return blender_version_ >= kFirst;", True),
        ("if (500 <= settings->blender_version) return;", True),
        ("const bool old = node.version() == 500;", True),
        ("return BLENDER_VERSION != 501", True),
        ("version = bpy.app.version", True),
        ("if (settings.blender_version != before.blender_version) redo();", False),
        ("print(bpy.app.version_string)", False),
        ("if (driver_version >= 13000) return;", False),
    ],
)
def test_comparisons_are_recognized(line, compares):
    assert bool(COMPARISON.search(line)) == compares


@pytest.mark.parametrize(
    ("version", "present"),
    [
        ((4, 4, 3), [True, False, False]),
        ((4, 5, 0), [False, True, False]),
        ((5, 0, 9), [False, True, False]),
        ((5, 1, 0), [False, False, True]),
    ],
)
def test_the_addon_reads_ranges(version, present, tmp_path, monkeypatch):
    has = module_in(version, tmp_path, monkeypatch)["blender_has"]
    names = ("SubdividesTwice", "WebpAlphaMisread", "LightsAlwaysUseNodes")
    assert [has(name) for name in names] == present
    with pytest.raises(KeyError, match="Misspelt"):
        has("Misspelt")


def test_the_manual_lists_the_table():
    def release(number):
        return f"{number // 100}.{number % 100}" if number else ""

    table = "| Behaviour | Since | Gone in | What it is |\n|---|---|---|---|\n"
    for name, first, without, text in sorted(rows(), key=lambda row: row[1] or row[2]):
        table += f"| `{name}` | {release(first)} | {release(without)} | {text} |\n"
    current = PAGE.read_text().partition("| Behaviour |")[0] + table
    if os.environ.get("KILN_UPDATE_DOCS"):
        PAGE.write_text(current)
    assert PAGE.read_text() == current, "Run this test with KILN_UPDATE_DOCS=1."
