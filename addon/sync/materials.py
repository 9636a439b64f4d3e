"""The node trees of surfaces, lights and worlds. A material's id is its data-block's uid."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import bpy

from .. import binding as kiln
from ..behaviours import takes_volume_steps
from .common import Target, node_tree_of, uid
from .differences import Block, Difference, Findings, ImageUse, at_node
from .image_sources import Source, sources_of
from .images import ImageSync
from .inspections import Inspections
from .names import exact_name, name_of, readable
from .node_properties import plain
from .node_tree import Description, chain, describe_tree
from .stopping import check_stop

_BATCH = 128  # Described before any is stored, so their images wait for no more than these.
_UNDEFINED = "this Blender does not know its type, so it is left out"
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
    is_animated: bool  # It depends on the frame in a way that Blender does not list.


@dataclass(slots=True)
class _Draft:
    """What Blender says of a material, before Kiln has been asked what that reads."""

    owner: bpy.types.ID
    block: Block
    item: kiln.Material
    tree: Description
    inlined: Callable[[], Description]
    sources: dict[int, Source]
    uses: dict[tuple[int, str], ImageUse]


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


def _material(owner: bpy.types.ID, graph: str, has_steps: bool) -> kiln.Material:
    item = kiln.Material(name=exact_name(owner), graph=graph)
    if isinstance(owner, bpy.types.Material):
        item.emission_sampling = _EMISSION_SAMPLING[owner.cycles.emission_sampling]
        item.displacement = _DISPLACEMENT[owner.displacement_method]
        item.transparent_shadow = owner.use_transparent_shadow
        item.bump_map_correction = owner.cycles.use_bump_map_correction
        item.pass_index = owner.pass_index
        item.cubic_voxels = owner.cycles.volume_interpolation == "CUBIC"
    if has_steps and not isinstance(owner, bpy.types.Light):
        is_world = isinstance(owner, bpy.types.World)
        rate = owner.cycles.volume_step_size if is_world else owner.cycles.volume_step_rate
        item.volume_step_rate = 0 if getattr(owner.cycles, "homogeneous_volume", False) else rate
    return item


class MaterialSync:
    def __init__(self, target: Target, images: ImageSync) -> None:
        self._target = target
        self._images = images
        self._records: dict[int, _Record] = {}
        self._doubted: dict[int, _Record] = {}  # They are in the scene, but may be out of date.
        self._has_steps: bool | None = None
        self._inspections = Inspections(target.scene.library)

    def __contains__(self, material_id: int) -> bool:
        return material_id in self._records

    def needs(self, material_id: int) -> kiln.Needs:
        return self._records[material_id].needs

    def graph(self, material_id: int) -> str:
        return self._records[material_id].item.graph

    def require(self, owner: bpy.types.ID, depsgraph: bpy.types.Depsgraph) -> int:
        material_id = uid(owner)
        if material_id not in self._records:
            check_stop()
            self.refresh(owner.evaluated_get(depsgraph), depsgraph.scene_eval)
        return material_id

    def require_all(self, owners: Iterable[bpy.types.ID], depsgraph: bpy.types.Depsgraph) -> None:
        """Quicker than `require` for each."""
        new = list({key: it for it in owners if (key := uid(it)) not in self._records}.values())
        scene = depsgraph.scene_eval
        for first in range(0, len(new), _BATCH):
            drafts = []
            for owner in new[first : first + _BATCH]:
                check_stop()
                drafts.append(self._draft(owner.evaluated_get(depsgraph), scene))
            self._inspections.prepare(
                draft.item for draft in drafts if not self._unchanged(draft.block.uid, draft.item)
            )
            for draft in drafts:
                self._settle(draft)

    def doubt(self) -> None:
        """Each is described again when it is next required, and sent only if it differs."""
        self._doubted |= self._records
        self._records = {}
        self._has_steps = None

    def refresh(self, owner: bpy.types.ID, scene: bpy.types.Scene) -> None:
        """Describes an evaluated material, light or world."""
        self._settle(self._draft(owner, scene))

    def _draft(self, owner: bpy.types.ID, scene: bpy.types.Scene) -> _Draft:
        block = Block.of(owner)
        sources: dict[int, Source] = {}
        uses: dict[tuple[int, str], ImageUse] = {}

        def image_ids(node: bpy.types.Node) -> dict[int, int]:
            ids = {}
            for source in sources_of(node.image, node.image_user):
                image_id = ids[source.tile] = self._images.id_of(source)
                sources[image_id] = source
                uses[image_id, name_of(node)] = ImageUse(Block.of(node.image), block, name_of(node))
            return ids

        describe = partial(describe_tree, owner, scene, image_ids)
        tree = describe() if node_tree_of(owner) else Description(_without_nodes(owner))
        inlined = partial(describe, inline=True)
        item = _material(owner, tree.graph, takes_volume_steps(scene))
        return _Draft(owner, block, item, tree, inlined, sources, uses)

    def _settle(self, draft: _Draft) -> None:
        block, item, tree, refusals = draft.block, draft.item, draft.tree, []
        material_id = block.uid
        try:
            needs = self._inspect(material_id, item)
        except kiln.KilnError as error:
            if not self._target.goes_past_refusals:
                raise
            refusals = [Difference(f"The render would fail: {error}", "error", material=block)]
            item.graph = ""
            needs = self._inspect(material_id, item)
        if needs.unsupported and tree.could_be_inlined:
            # Blender folds constants for Cycles, which may leave nothing of the node.
            flat = replace(item, graph=draft.inlined().graph)
            if not (flat_needs := self._inspect(material_id, flat)).unsupported:
                item, needs = flat, flat_needs
        unsupported = [at_node(block, found.node, found.reason) for found in needs.unsupported]
        shown = [use for (image_id, _), use in draft.uses.items() if image_id in needs.images]
        self._target.note(material_id, Findings(refusals + unsupported, shown))
        undefined = [at_node(block, name, _UNDEFINED) for name in tree.undefined_nodes]
        self._target.warn(("material", material_id), undefined)
        self._store(material_id, item, needs, draft.sources, tree.reads_time)

    def set(self, material_id: int, item: kiln.Material, sources: dict[int, Source]) -> None:
        self._store(material_id, item, self._inspect(material_id, item), sources, False)

    def _unchanged(self, material_id: int, item: kiln.Material) -> bool:
        record = self._records.get(material_id) or self._doubted.get(material_id)
        return record is not None and record.item == item

    def _inspect(self, material_id: int, item: kiln.Material) -> kiln.Needs:
        record = self._records.get(material_id) or self._doubted.get(material_id)
        if record and record.item == item:
            return record.needs
        if record:  # An edit: each step of a slider would otherwise be remembered.
            self._inspections.forget(record.item)
        return self._inspections.needs_of(item)

    def _store(
        self,
        material_id: int,
        item: kiln.Material,
        needs: kiln.Needs,
        sources: dict[int, Source],
        reads_time: bool,
    ) -> None:
        before = self._records.get(material_id) or self._doubted.pop(material_id, None)
        if before is None or before.item != item:
            self._target.edit().set_material(material_id, item)
        is_animated = reads_time or any(source.is_animated for source in sources.values())
        self._records[material_id] = _Record(item, needs, is_animated)
        for image_id in sorted(needs.images):
            self._images.require(sources[image_id])

    def showing(self, image_ids: Iterable[int]) -> list[int]:
        return [i for i, r in self._records.items() if not r.needs.images.isdisjoint(image_ids)]

    def outdated_by_steps(self, scene: bpy.types.Scene) -> list[int]:
        """The volumes, if Biased may have been switched since the last call."""
        before, self._has_steps = self._has_steps, takes_volume_steps(scene)
        if before == self._has_steps:
            return []
        return [i for i, record in self._records.items() if record.needs.volume]

    def animated(self) -> list[int]:
        return [i for i, record in self._records.items() if record.is_animated]

    def attribute_names(self) -> frozenset[str]:
        return frozenset().union(*(record.needs.attributes for record in self._records.values()))

    def needs_from_afar(self) -> list[kiln.Needs]:
        """A Raycast node reads the attributes of whatever it hits."""
        return [r.needs for r in self._records.values() if '"ShaderNodeRaycast"' in r.item.graph]

    def image_ids(self) -> frozenset[int]:
        return frozenset().union(*(record.needs.images for record in self._records.values()))

    def unsupported_nodes(self) -> list[str]:
        """A render gives these warnings by itself."""
        return [
            f'Material "{readable(record.item.name)}", node "{found.node}": {found.reason}'
            for record in self._records.values()
            for found in record.needs.unsupported
        ]

    def keep_only(self, material_ids: Iterable[int]) -> None:
        for material_id in (*(self._records.keys() - material_ids), *self._doubted):
            self._target.edit().remove_material(material_id)
            self._target.note(material_id)
            self._target.warn(("material", material_id))
            self._records.pop(material_id, None)
        self._doubted = {}
        self._inspections.clear()
