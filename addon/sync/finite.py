"""Cycles renders on when a driver or a script has left a NaN or an infinity in a setting."""

import math
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

from .. import binding as kiln

FLOAT_MAX = 3.4028234e38


def finite(value: float) -> float:
    if math.isfinite(value):
        return value
    return 0.0 if math.isnan(value) else math.copysign(FLOAT_MAX, value)


def _with_finite_fields(item: Any) -> Any:
    changed: dict[str, Any] = {}
    for field in fields(item):
        value = getattr(item, field.name)
        if isinstance(value, float):
            changed[field.name] = finite(value)
        elif type(value) in (tuple, list) and field.name != "to_world":  # No view would be right.
            changed[field.name] = [finite(x) if isinstance(x, float) else x for x in value]
    return replace(item, **changed)


def _forgiving(setter: Callable[..., None]) -> Any:
    """Looks for such numbers only after a refusal, so that sound scenes pay nothing."""

    def set_item(*arguments: Any) -> None:
        try:
            setter(*arguments)
        except kiln.KilnError as error:
            if error.status != kiln.Status.INVALID_ARGUMENT:
                raise
            setter(*arguments[:-1], _with_finite_fields(arguments[-1]))

    return set_item


class ForgivingScene(kiln.Scene):
    set_mesh = _forgiving(kiln.Scene.set_mesh)
    set_material = _forgiving(kiln.Scene.set_material)
    set_light = _forgiving(kiln.Scene.set_light)
    set_object = _forgiving(kiln.Scene.set_object)
    set_camera = _forgiving(kiln.Scene.set_camera)
    set_settings = _forgiving(kiln.Scene.set_settings)
