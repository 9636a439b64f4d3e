"""The node trees of surfaces, lights and worlds. A material's id is its data-block's uid."""

from collections.abc import Iterable
from dataclasses import dataclass

import bpy

from .. import binding as kiln
from .common import BLENDER_VERSION, Target, node_tree_of, uid
from .images import ImageSync, Source, source_of
from .node_properties import plain
from .node_tree import chain, describe_tree

_EMISSION_SAMPLING = {
    "AUTO": kiln.EmissionSampling.AUTO,
    "NONE": kiln.EmissionSampling.NONE,
    "FRONT": kiln.EmissionSampling.FRONT,
    "BACK": kiln.EmissionSampling.BACK,
    "FRONT_BACK": kiln.EmissionSampling.FRONT_AND_BACK,
}
_DISPLACEMENT = {
    "BUMP": kiln.Displacement.BUMP,
    "DISPLACEMENT": kiln.Displacement.TRUE,
    "BOTH": kiln.Displacement.BOTH,
}


@dataclass(frozen=True)
class _Record:
    item: kiln.Material
    needs: kiln.Needs
    is_animated: bool  # It shows an image that depends on the frame.


def _without_nodes(owner: bpy.types.Material | bpy.types.World) -> str:
    """As Cycles builds them: a diffuse surface or a background of the data-block's colour."""
    if isinstance(owner, bpy.types.World):
        shader, socket, output, colour = "Background", "Background", "World", owner.color
    else:
        shader, socket, output, colour = "BsdfDiffuse", "BSDF", "Material", owner.diffuse_color
    inputs = {"Color": {"type": "RGBA", "value": plain([*colour[:3], 1.0])}}
    if shader == "Background":
        inputs["Strength"] = {"type": "VALUE", "value": 1.0}
    return chain(
        {"type": f"ShaderNode{shader}", "inputs": inputs},
        {"type": f"ShaderNodeOutput{output}", "inputs": {"Surface": {"link": [0, socket]}}},
    )


class MaterialSync:
    def __init__(self, target: Target, images: ImageSync) -> None:
        self._target = target
        self._images = images
        self._records: dict[int, _Record] = {}

    def __contains__(self, material_id: int) -> bool:
        return material_id in self._records

    def needs(self, material_id: int) -> kiln.Needs:
        return self._records[material_id].needs

    def require(self, owner: bpy.types.ID, depsgraph: bpy.types.Depsgraph) -> int:
        material_id = uid(owner)
        if material_id not in self._records:
            self.refresh(owner.evaluated_get(depsgraph))
        return material_id

    def refresh(self, owner: bpy.types.ID) -> None:
        """Describes an evaluated material, light or world."""
        sources: dict[int, Source] = {}

        def image_id(image: bpy.types.Image, user: bpy.types.ImageUser) -> int:
            source = source_of(image, user)
            found = self._images.id_of(source)
            sources[found] = source
            return found

        graph = describe_tree(owner, image_id) if node_tree_of(owner) else _without_nodes(owner)
        item = kiln.Material(name=owner.name, graph=graph)
        if isinstance(owner, bpy.types.Material):
            item.emission_sampling = _EMISSION_SAMPLING[owner.cycles.emission_sampling]
            item.displacement = _DISPLACEMENT[owner.displacement_method]
            item.transparent_shadow = owner.use_transparent_shadow
            item.bump_map_correction = owner.cycles.use_bump_map_correction
            item.pass_index = owner.pass_index
        self.set(uid(owner), item, sources)

    def set(self, material_id: int, item: kiln.Material, sources: dict[int, Source]) -> None:
        record = self._records.get(material_id)
        if record is None or record.item != item:
            needs = self._target.scene.library.inspect(item, BLENDER_VERSION)
            is_animated = any(source.is_animated for source in sources.values())
            record = self._records[material_id] = _Record(item, needs, is_animated)
            self._target.edit().set_material(material_id, item)
        for image_id in sorted(record.needs.images):
            self._images.require(sources[image_id])

    def showing(self, image_ids: Iterable[int]) -> list[int]:
        return [i for i, r in self._records.items() if not r.needs.images.isdisjoint(image_ids)]

    def animated(self) -> list[int]:
        return [i for i, record in self._records.items() if record.is_animated]

    def image_ids(self) -> frozenset[int]:
        return frozenset().union(*(record.needs.images for record in self._records.values()))

    def unsupported_nodes(self) -> list[str]:
        """A render gives these warnings by itself."""
        return [
            f'Material "{record.item.name}", node "{found.node}": {found.reason}'
            for record in self._records.values()
            for found in record.needs.unsupported
        ]

    def keep_only(self, material_ids: Iterable[int]) -> None:
        for material_id in self._records.keys() - material_ids:
            self._target.edit().remove_material(material_id)
            del self._records[material_id]
