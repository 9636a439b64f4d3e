"""The metadata through which a compositor finds a Cryptomatte's layers and names."""

import json

import bpy

from .. import binding as kiln
from ..sync.names import exact_name, name_of, readable
from ..sync.passes import MATTES, asset_name


def _names(matte: str, depsgraph: bpy.types.Depsgraph) -> set[str]:
    kind = bpy.types.Material if matte == "Material" else bpy.types.Object
    blocks = [block for block in depsgraph.ids if isinstance(block, kind)]
    names = {asset_name(block) if matte == "Asset" else exact_name(block) for block in blocks}
    return names | {"default_surface"} if matte == "Material" else names


def stamp_cryptomattes(
    result: bpy.types.RenderResult, depsgraph: bpy.types.Depsgraph, library: kiln.Library
) -> None:
    def hashed(name: str) -> str:
        return f"{library.cryptomatte_id(name):08x}"

    layer = depsgraph.view_layer
    for matte in MATTES:
        if not getattr(layer, f"use_pass_cryptomatte_{matte.lower()}"):
            continue
        name = f"{name_of(layer)}.Crypto{matte}"
        manifest = {readable(known): hashed(known) for known in sorted(_names(matte, depsgraph))}
        fields = {
            "name": name,
            "hash": "MurmurHash3_32",
            "conversion": "uint32_to_float32",
            "manifest": json.dumps(manifest, ensure_ascii=False, separators=(",", ":")),
        }
        for field, value in fields.items():
            result.stamp_data_add_field(
                f"cryptomatte/{library.cryptomatte_key(name)}/{field}", value
            )
