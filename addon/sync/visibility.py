"""What a viewport shows. Blender reports hiding and showing as it does a selection."""

from typing import NamedTuple

import bpy

from .common import uid
from .curves import CurveStyle


class Visibility(NamedTuple):
    objects: frozenset[int]  # The uids of those in view.
    switches: object  # Whatever else decides what is shown, and in how much detail.


class View:
    def __init__(self, depsgraph: bpy.types.Depsgraph, space: bpy.types.SpaceView3D) -> None:
        self.shows_lights: bool = space.shading.use_scene_lights_render
        self._depsgraph = depsgraph
        self._space = space
        self._shown_types: dict[str, bool] = {}

    def shows_type(self, kind: str) -> bool:
        if kind not in self._shown_types:
            name = "surf" if kind == "SURFACE" else kind.lower()
            self._shown_types[kind] = getattr(self._space, f"show_object_viewport_{name}", True)
        return self._shown_types[kind]

    def holds(self, obj: bpy.types.Object) -> bool:
        """Whatever its type: hiding all empties, say, leaves their instances in view."""
        space = self._space
        if obj.visible_in_viewport_get(space):
            return True
        if self.shows_type(obj.type) or (space.local_view and not obj.local_view_get(space)):
            return False
        return obj.original.visible_get(view_layer=self._depsgraph.view_layer)

    def objects(self) -> dict[int, bpy.types.Object]:
        """Those that it holds, by uid."""
        return {uid(obj): obj for obj in self._depsgraph.objects if self.holds(obj)}

    def switches(self) -> object:
        scene, layer = self._depsgraph.scene_eval, self._depsgraph.view_layer_eval
        collections = [layer.layer_collection]
        for collection in collections:
            collections += collection.children
        cycles = scene.cycles
        return (
            [(c.exclude, c.hide_viewport, c.holdout, c.indirect_only) for c in collections],
            layer.material_override and uid(layer.material_override),
            (self.shows_type("MESH"), self.shows_type("LIGHT"), self.shows_lights),
            (layer.use_solid, layer.use_strand, layer.use_volumes),
            CurveStyle.of(scene),
            (cycles.preview_dicing_rate, cycles.offscreen_dicing_scale, cycles.max_subdivisions),
            getattr(cycles, "feature_set", None),
        )

    def visibility(self) -> Visibility:
        return Visibility(frozenset(self.objects()), self.switches())
