from pathlib import Path

import pytest

from checks.layers import Layers, violations

# What each links, and what of that it passes on.
TARGETS = {
    "base": "Threads::Threads\t",
    "scene": "base\tbase",
    "light": "scene\t",
    "film": "light\tlight",
}


def check(root, folder, included):
    table = ""
    for name, links in TARGETS.items():
        (root / "engine" / name).mkdir(parents=True)
        (root / "engine" / name / "a.h").touch()
        table += f"{name}\t{links}\t{root}/engine/{name}/\n"
    file = Path("engine", folder, "b.cpp")
    (root / file).write_text(f"#include <vector>\n#  include {included}\n")
    return violations(Layers(table, root), root, [file])


@pytest.mark.parametrize("other", ["light", "scene", "base"])
def test_a_folder_may_include_itself_and_all_that_it_links(tmp_path, other):
    assert check(tmp_path, "light", f'"engine/{other}/a.h"') == []


@pytest.mark.parametrize(
    "included", ['"engine/light/a.h"', '"engine/film/a.h"', "<engine/film/a.h>", '"../film/a.h"']
)
def test_including_anything_else_is_named(tmp_path, included):
    (found,) = check(tmp_path, "scene", included)
    assert "engine/scene/b.cpp" in found and included[1:-1] in found


def test_a_generated_header_belongs_to_the_folder_that_it_names(tmp_path):
    assert len(check(tmp_path, "scene", '"engine/film/a.generated.h"')) == 1


def test_a_private_link_is_not_passed_on(tmp_path):
    assert len(check(tmp_path, "film", '"engine/scene/a.h"')) == 1
