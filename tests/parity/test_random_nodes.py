"""Value nodes give Cycles' numbers for seeded random inputs, in every mode and wired together."""

from pathlib import Path

import pytest

SCRIPT = Path(__file__).with_name("random_nodes.py")


@pytest.mark.parametrize("what", ["modes", "trees"])
def test_random_nodes_equal_cycles(any_blender, what):
    result = any_blender.run(SCRIPT, what, 1)
    assert result.returncode == 0, result.stdout
    assert "probes match" in result.stdout
