"""Lets Esc end an export in the middle of its long loops."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import TypeVar

import bpy

T = TypeVar("T")

ITEMS_BETWEEN_CHECKS = 256
_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


@contextmanager
def checked_by(check: Callable[[], None]) -> Iterator[None]:
    """`check` raises to stop. It applies to this thread, so a viewport's sync goes on."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def check_stop() -> None:
    _check.get()()


def stoppable(items: Iterable[T]) -> Iterator[T]:
    rest = iter(items)
    for item in rest:
        check_stop()
        yield item
        yield from islice(rest, ITEMS_BETWEEN_CHECKS - 1)


def all_instances(
    depsgraph: bpy.types.Depsgraph,
) -> Generator[bpy.types.DepsgraphObjectInstance, None, None]:
    """Always runs to the end of Blender's list, which would otherwise leak."""
    rest = iter(depsgraph.object_instances)
    try:
        yield from stoppable(rest)
    finally:
        deque(rest, maxlen=0)
