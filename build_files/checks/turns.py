"""With cold caches not everything fits into an hour, so the costliest checks take turns."""

import os
from collections.abc import Sequence
from typing import TypeVar

from setup.toolbox import SetupError, say

Choice = TypeVar("Choice")


def in_turn(what: str, choices: Sequence[Choice]) -> list[Choice]:
    """The one whose turn the number in KILN_TURN makes it, or all without that."""
    turn = os.environ.get("KILN_TURN", "").strip()
    if not turn:
        return list(choices)
    if not turn.isdecimal():
        raise SetupError(f"KILN_TURN must be a whole number, and is {turn}")
    chosen = choices[int(turn) % len(choices)]
    say(f"of the {what} {', '.join(map(str, choices))}, it is the turn of {chosen}")
    return [chosen]
