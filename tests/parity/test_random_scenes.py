"""A few random scenes match or are reported. search_scenes.py takes any number of them."""

import re
from pathlib import Path

import pytest

from random_scenes.recipe import Part, shrunk

SEARCH = Path(__file__).with_name("search_scenes.py")
SEEDS = 20000


@pytest.mark.parametrize(("count", "options"), [(24, ()), (8, ("--bake",))], ids=["render", "bake"])
def test_random_scenes_match_or_are_reported(one_blender, count, options):
    done = one_blender.run(SEARCH, SEEDS, count, *options, KILN_SHADING="interpreted")
    lines = "\n".join(re.findall(r"^seed .*", done.stdout, flags=re.M))
    assert done.returncode == 0, lines or done.stdout[-3000:]
    assert lines.count(" match") > count / 2, lines


@pytest.mark.parametrize("culprits", [{"a1"}, {"b0", "c2"}, {"a1", "c1", "b3"}])
def test_failure_shrinks_to_the_parts_that_it_takes(culprits):
    recipe = [Part("", f"{kind}{owner}", owner, 0) for owner in range(4) for kind in "abc"]
    least = shrunk(recipe, lambda rest: culprits <= {part.name for part in rest})
    assert {part.name for part in least} == culprits
