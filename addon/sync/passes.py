"""A view layer's passes. Cycles' add-on lists them, so their names are the running Blender's."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import bpy

from ..jobs import denoises_over_time
from .names import exact_name

_LIGHT_KINDS = {"Diffuse": "Diff", "Glossy": "Gloss", "Transmission": "Trans", "Volume": "Volume"}
_LIGHT_PARTS = {"Direct": "Dir", "Indirect": "Ind", "Color": "Col"}
# Kiln's type is such a name in snake case.
_PLAIN = [
    *("Depth", "Mist", "Position", "Normal", "Vector", "UV", "Object Index", "Material Index"),
    *("Emission", "Environment", "Ambient Occlusion", "Shadow Catcher", "Render Time"),
    *(
        f"Denoising {what}"
        for what in ("Albedo", "Normal", "Depth", "Specular Albedo", "Roughness")
    ),
    *("Denoising Backward Motion", "Denoising Specular Motion"),
    *(f"{kind} {part}" for kind in _LIGHT_KINDS for part in _LIGHT_PARTS),
]
_TYPES = {name: name.lower().replace(" ", "_") for name in _PLAIN} | {
    "Noisy Image": "combined",
    "Noisy Shadow Catcher": "shadow_catcher",
    "Debug Sample Count": "sample_count",
    # The names before Blender 5.0.
    "IndexOB": "object_index",
    "IndexMA": "material_index",
    "Emit": "emission",
    "Env": "environment",
    "AO": "ambient_occlusion",
    **{
        short_kind + short_part: f"{kind}_{part}".lower()
        for kind, short_kind in _LIGHT_KINDS.items()
        for part, short_part in _LIGHT_PARTS.items()
    },
}
_SHOWN_TYPES = {kind.upper(): kind for kind in _TYPES.values() if "motion" not in kind} | {
    "COMBINED": "",
    "BACKGROUND": "environment",
    "AO": "ambient_occlusion",
}
MATTES = ("Object", "Material", "Asset")


class Pass(NamedTuple):
    name: str
    channels: str
    socket: str
    type: str  # Kiln's; empty for one that it cannot render.
    source: str  # The name of its AOV or light group.


def passes_of(scene: bpy.types.Scene, layer: bpy.types.ViewLayer) -> Iterator[Pass]:
    """Combined comes first."""
    from cycles.engine import list_render_passes

    named = {f"Combined_{g.name}": ("light_group", g.name) for g in layer.lightgroups}
    named |= {aov.name: (f"aov_{aov.type.lower()}", aov.name) for aov in layer.aovs if aov.is_valid}
    named |= {
        f"Crypto{matte}{rank:02}": (f"cryptomatte_{matte.lower()}", "")
        for matte in MATTES
        for rank in range(8)
    }
    named["Combined"] = ("combined", "")
    for name, channels, socket in list_render_passes(scene, layer):
        yield Pass(name, channels, socket, *named.get(name, (_TYPES.get(name, ""), "")))
    if layer.cycles.denoising_store_passes and denoises_over_time(scene):
        yield from _passes_for_later_denoising(scene, layer)


def _passes_for_later_denoising(
    scene: bpy.types.Scene, layer: bpy.types.ViewLayer
) -> Iterator[Pass]:
    """What `kiln denoise` needs to do as the render would."""
    yield Pass("Denoising Motion", "XYZ", "VECTOR", "denoising_motion", "")
    yield Pass("Denoised Quarters", "RGBA", "COLOR", "denoised_quarters", "")
    # All of the file's objects, since any may be instanced. Lights have the flag by default.
    has_catcher = any(obj.is_shadow_catcher and obj.type != "LIGHT" for obj in bpy.data.objects)
    if not has_catcher or layer.cycles.use_pass_shadow_catcher:
        return
    yield Pass("Denoising Uncaught", "RGBA", "COLOR", "denoising_uncaught", "")
    yield Pass("Denoising Shadows", "RGB", "COLOR", "denoising_shadows", "")
    if not scene.render.film_transparent:
        yield Pass("Denoising Backdrop", "RGB", "COLOR", "environment", "")


def describe_passes(scene: bpy.types.Scene, layer: bpy.types.ViewLayer) -> str:
    """As Settings.passes wants them."""
    _, *others = passes_of(scene, layer)
    listed = [{"name": p.name, "type": p.type, "source": p.source} for p in others if p.type]
    return json.dumps(listed) if listed else ""


def missing_passes(scene: bpy.types.Scene, layer: bpy.types.ViewLayer) -> list[str]:
    return [one.name for one in passes_of(scene, layer) if not one.type]


def shown_pass(space: bpy.types.SpaceView3D) -> str | None:
    """The viewport's, as Settings.shown_pass wants it. None for one that Kiln cannot show."""
    return _SHOWN_TYPES.get(space.shading.cycles.render_pass)


def asset_name(obj: bpy.types.Object) -> str:
    while obj.parent:
        obj = obj.parent
    return exact_name(obj)
