"""No check is passed over unless it has passed as it is, or waits for its turn."""

import pytest

from checks.tidy import digest_of
from checks.turns import in_turn
from setup.toolbox import SetupError


def test_turns_reach_every_choice(monkeypatch, capsys):
    chosen = []
    for turn in ("7", "8", "9", ""):
        monkeypatch.setenv("KILN_TURN", turn)
        chosen.append(in_turn("letters", "abc"))
    assert chosen == [["b"], ["c"], ["a"], ["a", "b", "c"]]
    assert "of the letters a, b, c, it is the turn of b" in capsys.readouterr().err
    monkeypatch.setenv("KILN_TURN", "next")
    with pytest.raises(SetupError, match="whole number"):
        in_turn("letters", "abc")


def test_clang_tidys_memory_follows_content_and_not_place(tmp_path):
    def digest(name, header="int a;", flags="", checks=b""):
        root = tmp_path / name
        (root / "build").mkdir(parents=True)
        (root / "a.h").write_text(header)
        (root / "a.cpp").write_text('#include "a.h"\n')
        return digest_of(f"c++ {flags} -o a.o -c '{root}/a.cpp'", root / "build", root, checks)

    first = digest("first")
    assert digest("another place") == first
    changed = [digest("a", "int a; // NOLINT"), digest("b", flags="-DB"), digest("c", checks=b"*")]
    assert first not in changed
