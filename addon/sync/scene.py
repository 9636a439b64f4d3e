"""The whole sync: everything at first, and then only what Blender says has changed."""

import gc
from collections.abc import Container, Iterator
from contextlib import contextmanager

import bpy

from .. import binding as kiln
from .attributes import Wanted
from .changes import Changes, read_changes
from .common import SyncError, Target, node_tree_of, uid
from .differences import Difference
from .finite import ForgivingScene
from .gathering import gather
from .images import ImageSync, ReadsFiles
from .linking import Linking
from .materials import MaterialSync
from .meshes import MeshSync
from .motion import MotionReader, Shutter
from .objects import ObjectSync
from .placement_reader import PlacementReader
from .properties import VIEW_LAYER, view_layer_attributes
from .texture_cache import TextureCache
from .timeline import begin
from .unsupported import (
    Shaded,
    camera_differences,
    file_differences,
    scene_differences,
    shading_gaps,
)
from .visibility import View, Visibility
from .world import describe_world

# Blender lists a material's users as changed along with it. So many are read again at once; the
# check that more of them did not also change by themselves waits until the edits pause.
MAX_RESTYLED = 20


def check_cycles_settings(scene: bpy.types.Scene) -> None:
    if not hasattr(scene, "cycles"):
        raise SyncError("Kiln reads the scene's Cycles settings: enable the Cycles add-on")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A walk makes many objects and no cycles, so collections would only cost time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _may_instance(obj: bpy.types.Object) -> bool:
    if obj.type not in {"MESH", "LIGHT", "CAMERA", "EMPTY", "ARMATURE", "LATTICE"}:
        return True
    return obj.is_instancer or any(m.type in {"NODES", "PARTICLE_SYSTEM"} for m in obj.modifiers)


class SceneSync:
    def __init__(self, library: kiln.Library, reads_image_files: ReadsFiles) -> None:
        self.target = Target(ForgivingScene(library))
        self.unchecked: set[int] = set()  # Objects to `recheck` once the user pauses.
        self._images = ImageSync(self.target, reads_image_files)
        self._materials = MaterialSync(self.target, self._images)
        self._meshes = MeshSync(self.target)
        self._objects = ObjectSync(self.target, self._materials, self._meshes)
        self._world: kiln.World | None = None
        self._view: tuple[kiln.Camera, kiln.Settings] | None = None
        self._visibility: Visibility | None = None
        self._hidden: set[int] = set()  # The uids of objects hidden since the last export.
        self._frame: float | None = None
        self._linking: Linking  # Each export works it out anew.
        self.moving_cameras: dict[str, kiln.Camera] = {}  # By view.
        # Stepping through time evaluates the scene again, and uses up its list of changes.
        self._reads_anew = False

    @property
    def scene(self) -> kiln.Scene:
        return self.target.scene

    def unsupported_nodes(self) -> list[str]:
        return self._materials.unsupported_nodes()

    def export(
        self,
        depsgraph: bpy.types.Depsgraph,
        space: bpy.types.SpaceView3D | None = None,
        reshaped: Container[int] = (),
    ) -> None:
        """Visits every object. Meshes and materials that are in the scene already stay."""
        check_cycles_settings(depsgraph.scene_eval)
        begin("Export: world and settings")
        if self._images.use(TextureCache.of(depsgraph.scene_eval)):
            self._materials.doubt()
        self._sync_surroundings(depsgraph, space)
        begin("Export: listing objects and instances")
        self._linking = Linking(depsgraph)
        view = View(depsgraph, space) if space else None
        reader = PlacementReader(depsgraph, view, self._linking, self.target.bake is not None)
        with _collector_paused():
            if self._reads_anew:
                self._meshes.doubt()
            self._objects.replace_all(gather(reader, depsgraph), reshaped, depsgraph)
        begin("Export: world and settings")
        if any(name.startswith(VIEW_LAYER) for name in self._materials.attribute_names()):
            self._sync_surroundings(depsgraph, space)
        self._drop_unused()
        self.target.warn(
            "files", file_differences(depsgraph.scene_eval, self._images.files.values())
        )
        self._visibility = view.visibility() if view else None
        self._hidden = set()
        self._frame = depsgraph.scene_eval.frame_float
        self.unchecked.clear()

    def update(
        self, depsgraph: bpy.types.Depsgraph, space: bpy.types.SpaceView3D, recheck: bool = False
    ) -> None:
        check_cycles_settings(depsgraph.scene_eval)
        changes = read_changes(depsgraph)
        if recheck:
            changes.restyled += [o for o in depsgraph.ids if uid(o) in self.unchecked]
            self.unchecked.clear()
        is_new_frame = self._frame != depsgraph.scene_eval.frame_float
        wants_more = self._refresh_materials(changes, depsgraph, is_new_frame)
        view = View(depsgraph, space)
        reader = PlacementReader(depsgraph, view, self._linking)
        # Switches of the viewport itself come with no list at all.
        may_hide = changes.scene or changes == Changes()
        if (
            wants_more
            or is_new_frame
            or changes.collections
            or (may_hide and not self._update_visibility(view, changes, reader, depsgraph))
            or not self._update_objects(changes, reader, depsgraph)
        ):
            self.export(depsgraph, space, changes.reshaped)
        elif self._sync_surroundings(depsgraph, space):
            self._drop_unused()

    def advance(self, depsgraph: bpy.types.Depsgraph) -> None:
        """In place of `export`, for a final render's depsgraph that Blender kept from the last."""
        begin("Export: materials, images and lights")
        changes = read_changes(depsgraph)
        self._refresh_materials(changes, depsgraph, is_new_frame=True)
        self.export(depsgraph, None, changes.reshaped)

    def export_again(self, depsgraph: bpy.types.Depsgraph) -> None:
        """In place of `export`, for a new depsgraph. It reads all, and sends what differs."""
        self._images.doubt()
        self._materials.doubt()
        self._meshes.doubt()
        self.export(depsgraph)

    @contextmanager
    def for_bake(self, kind: kiln.BakeType) -> Iterator[None]:
        self.target.bake = kind
        try:
            yield
        finally:
            self.target.bake = None

    def id_of(self, obj: bpy.types.Object) -> int:
        """0 if it was not exported."""
        return self._objects.id_of(uid(obj))

    def needs_uv(self, obj: bpy.types.Object) -> bool:
        ids = (uid(slot.material) for slot in obj.material_slots if slot.material)
        return any(
            self._materials.needs(each).default_uv for each in ids if each in self._materials
        )

    def compare_meshes(self, compares: bool) -> None:
        """It takes a digest of each, which pays if the next frame will read them all again."""
        self._meshes.compares = compares

    def keep_for_motion(self, keep: bool) -> None:
        """Call it before an export that `motion_reader` will follow."""
        self._reads_anew = keep or bool(self.moving_cameras)
        self.moving_cameras = {}
        self._objects.keep_for_motion(keep)

    def motion_reader(self, shutter: Shutter, depsgraph: bpy.types.Depsgraph) -> MotionReader:
        with _collector_paused():
            return self._objects.motion_reader(shutter, depsgraph)

    def add_motion(self, reader: MotionReader, cameras: dict[str, kiln.Camera]) -> None:
        self._objects.add_motion(reader)
        self.moving_cameras = cameras

    def set_view(
        self, camera: kiln.Camera, settings: kiln.Settings, source: bpy.types.Object | None
    ) -> None:
        if self._view != (camera, settings):
            self.target.edit().set_camera(camera)
            self.target.edit().set_settings(settings)
            self._view = (camera, settings)
        self.target.warn("camera", camera_differences(source))

    def clear(self) -> None:
        """Forgets all but the images, which the next export keeps if they are unchanged."""
        self._objects.clear()
        self._materials.keep_only(self._objects.drop_unused())
        self._images.doubt()

    def _refresh_materials(
        self, changes: Changes, depsgraph: bpy.types.Depsgraph, is_new_frame: bool
    ) -> bool:
        """Returns whether a material now reads an attribute that it did not."""
        materials, owners = self._materials, dict(changes.node_owners)
        image_ids = self._images.ids_of(changes.images)
        image_ids |= self._images.use(TextureCache.of(depsgraph.scene_eval))
        self._images.doubt(image_ids)
        unlisted = {*materials.showing(image_ids), *(materials.animated() if is_new_frame else ())}
        unlisted.update(materials.outdated_by_steps(depsgraph.scene_eval))
        if unlisted := unlisted - owners.keys():
            owners |= {uid(data): data for data in depsgraph.ids if uid(data) in unlisted}
        wants_more = False
        for material_id, owner in owners.items():
            # A light that has lost its nodes lets go of its material when it is read.
            is_bare_light = isinstance(owner, bpy.types.Light) and not node_tree_of(owner)
            if material_id in materials and not is_bare_light:
                before = Wanted.by([materials.needs(material_id)])
                materials.refresh(owner, depsgraph.scene_eval)
                wants_more |= not before.covers(Wanted.by([materials.needs(material_id)]))
        if owners:
            self._images.keep_only(materials.image_ids())
        return wants_more

    def _update_visibility(
        self, view: View, changes: Changes, reader: PlacementReader, depsgraph: bpy.types.Depsgraph
    ) -> bool:
        """Reads only the objects that came back into view. False when that cannot be enough."""
        before, objects = self._visibility, self._objects
        if before is None or before.switches != view.switches():
            return False
        in_view = view.objects()
        hidden, shown = before.objects.difference(in_view), in_view.keys() - before.objects
        if not hidden and not shown:
            return True
        instancers = objects.instancers
        if any(key in instancers or key in instancers.sources for key in hidden):
            return False
        # Of an object that the last export did not see, it is not known whether it is instanced.
        if not shown <= self._hidden:
            return False
        back = {key: in_view[key] for key in sorted(shown)}
        if any(_may_instance(obj) or not self._linking.is_current(obj) for obj in back.values()):
            return False
        found = {(0, key, 0): reader.single(obj) for key, obj in back.items()}
        objects.update(found, (), depsgraph, addresses_hold=not hidden and not changes.reshaped)
        objects.hide(hidden)
        self._drop_unused()
        self._hidden |= hidden
        self._visibility = Visibility(frozenset(in_view), before.switches)
        return True

    def _update_objects(
        self, changes: Changes, reader: PlacementReader, depsgraph: bpy.types.Depsgraph
    ) -> bool:
        """Reads only the listed objects. False when that cannot be enough."""
        objects, restyled = self._objects, changes.restyled
        by_material = any(isinstance(o, bpy.types.Material) for o in changes.node_owners.values())
        by_material &= not changes.scene  # Which comes with each change of a slot.
        if by_material and len(restyled) > MAX_RESTYLED:
            self.unchecked.update([uid(obj) for obj in restyled])
            restyled = []
        styled = {uid(obj): obj for obj in restyled}
        found, carried = {}, {}
        for key, obj in (styled | changes.moved | changes.reshaped).items():
            if not self._linking.is_current(obj):
                return False
            is_instanced = key in objects.instancers.sources
            if not (is_instanced or key in objects.instancers or _may_instance(obj)):
                if objects.is_listed(key):
                    found[0, key, 0] = reader.single(obj)
                continue
            # Only Blender's list of all instances tells what such an object now shows.
            if key in changes.reshaped or (key in styled and not by_material):
                return False
            if key in changes.moved:
                if is_instanced or not objects.instancers.can_follow(key, obj):
                    return False
                carried[key] = obj
            if key in styled:
                self.unchecked.add(key)
        objects.move(carried)
        if objects.update(found, changes.reshaped, depsgraph):
            self._drop_unused()
        return True

    def _sync_surroundings(
        self, depsgraph: bpy.types.Depsgraph, space: bpy.types.SpaceView3D | None
    ) -> bool:
        """Returns whether the world changed."""
        scene, layer = depsgraph.scene_eval, depsgraph.view_layer_eval
        self.target.warn("scene", scene_differences(scene, layer, space))
        world = describe_world(depsgraph, space, self._materials, self._images)
        world.attributes = view_layer_attributes(depsgraph, self._materials.attribute_names())
        gaps = []
        if look := world.material:
            needs, graph = self._materials.needs(look), self._materials.graph(look)
            gaps = shading_gaps([Shaded("WORLD", needs, graph, scene, None if space else layer)])
        self.target.warn("world", [Difference(f"World: {text}", key) for key, text in gaps])
        if world == self._world:
            return False
        self.target.edit().set_world(world)
        self._world = world
        return True

    def _drop_unused(self) -> None:
        world_material = self._world.material if self._world else 0
        self._materials.keep_only(self._objects.drop_unused() | {world_material})
        self._images.keep_only(self._materials.image_ids())
