"""Asks Kiln what materials read. That compiles them, so each is asked about once."""

import os
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import fields
from operator import attrgetter

from .. import binding as kiln
from ..behaviours import BLENDER_VERSION

_MOST_THREADS = 8  # More would only wait for the GIL.
_LEAST_FOR_A_THREAD = 4

# Lamps and imported materials often differ only by their names.
_all_but_name = attrgetter(*(f.name for f in fields(kiln.Material) if f.name != "name"))


def _core_count() -> int:
    return (os.cpu_count() or 1) if sys.platform == "win32" else len(os.sched_getaffinity(0))


class Inspections:
    def __init__(self, library: kiln.Library) -> None:
        self._library = library
        self._known: dict[object, kiln.Needs] = {}

    def needs_of(self, item: kiln.Material) -> kiln.Needs:
        if (needs := self._known.get(key := _all_but_name(item))) is None:
            needs = self._known[key] = self._library.inspect(item, BLENDER_VERSION)
        return needs

    def prepare(self, items: Iterable[kiln.Material]) -> None:
        """Asks about many on several cores. A refusal comes again from `needs_of`."""
        new = list({_all_but_name(item): item for item in items}.values())
        count = min(len(new) // _LEAST_FOR_A_THREAD, _core_count(), _MOST_THREADS)
        if count > 1:
            with ThreadPoolExecutor(count) as pool:
                list(pool.map(self._try_each, (new[first::count] for first in range(count))))

    def forget(self, item: kiln.Material) -> None:
        self._known.pop(_all_but_name(item), None)

    def clear(self) -> None:
        self._known = {}

    def _try_each(self, items: Iterable[kiln.Material]) -> None:
        for item in items:
            with suppress(kiln.KilnError):
                self.needs_of(item)
