"""The compatibility report: all that a render would warn about, found before rendering."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import bpy

from .. import binding as kiln
from .. import runtime
from ..package import library
from ..preferences import device_request
from ..sync.common import uid
from ..sync.denoising import final_denoising
from ..sync.differences import Block, Difference
from ..sync.names import name_of
from ..sync.scene import SceneSync
from . import dry_run
from .export import set_active_view
from .other_scenes import Shot, with_those_it_uses

VERSION = 1


@dataclass
class Entry:
    difference: Difference
    scene: str
    view_layers: list[str] = field(default_factory=list)
    objects: list[Block] = field(default_factory=list)  # Those that show it.


def _users_by_material(depsgraph: bpy.types.Depsgraph) -> dict[int, set[Block]]:
    users: dict[int, set[Block]] = defaultdict(set)
    override, seen = depsgraph.view_layer_eval.material_override, set()
    for instance in depsgraph.object_instances:
        obj, top = instance.object, instance.parent or instance.object
        if (identity := (top, obj.data)) in seen or obj.data is None or obj.type == "CAMERA":
            continue
        seen.add(identity)
        looks = [override] if override else [slot.material for slot in obj.material_slots]
        for look in filter(None, [obj.data] if obj.type == "LIGHT" else looks):
            users[uid(look)].add(Block.of(top))
    return users


def _renders_on_gpu() -> bool:
    """The check itself uses the CPU."""
    first = device_request().strip().lower()
    usable = (each for each in library().devices().devices if each.usable)
    return not first.startswith("cpu") and any(each.id != "cpu" for each in usable)


def _engine_warnings(
    session: kiln.Session, scene: kiln.Scene, depsgraph: bpy.types.Depsgraph
) -> list[str]:
    """Renders one sample of one pixel, for which the engine must load and check everything."""
    item, found = scene.settings(), []
    scene.set_settings(replace(item, border=item.border._replace(width=1, height=1), samples=1))
    if denoising := final_denoising(depsgraph, is_animation=False):
        denoising.use_gpu = False
        if denoising.denoiser == kiln.Denoiser.OPTIX and _renders_on_gpu():
            denoising = None
    session.render(scene, on_warning=lambda text: found.append(text), denoising=denoising)
    scene.set_settings(item)
    return found


def _placed(found: Difference, sync: SceneSync) -> Iterator[Difference]:
    """What concerns an image is listed at each node that shows the image."""
    uses = [
        replace(found, image=use.image, material=use.material, node=use.node)
        for use in sync.target.image_uses()
        if found.message.startswith(f'Image "{use.image.name}"')
    ]
    if uses and found.feature == "other":
        uses = [replace(use, feature="image") for use in uses]
    yield from uses or [found]


class _Checker:
    """One worker and one export serve all view layers and frames, so images are read once."""

    def __init__(self, session: kiln.Session) -> None:
        self.entries: dict[tuple[str, Difference], Entry] = {}
        self._session = session
        self._sync: SceneSync | None = None

    def check(self, scene: bpy.types.Scene, layer: str, camera: bpy.types.Object | None) -> None:
        found: list[tuple[Difference, Iterable[Block]]] = []
        try:
            dry_run.visit(scene, layer, lambda *render: self._visit(found, *render), camera)
        except RuntimeError as error:
            reason = dry_run.reason_of(error).removeprefix("Kiln: ")
            if not (
                camera or scene.camera
            ):  # Blender's message would name the scene that stands in.
                reason = "the scene has no camera"
            found.append((Difference(f"The render would fail: {reason}", "error"), ()))
        name = name_of(scene)
        for difference, objects in found:
            entry = self.entries.setdefault((name, difference), Entry(difference, name))
            entry.view_layers = list(dict.fromkeys([*entry.view_layers, layer]))
            entry.objects = sorted({*entry.objects, *objects})

    def _visit(
        self,
        found: list[tuple[Difference, Iterable[Block]]],
        engine: bpy.types.RenderEngine,
        depsgraph: bpy.types.Depsgraph,
    ) -> None:
        # Taken out, since after an exception it may be half updated.
        sync, self._sync = self._sync, None
        sync = sync or SceneSync(library(), lambda it: runtime.reads_image_files(it, self._session))
        sync.target.goes_past_refusals = True
        later: list[str] = []
        try:
            set_active_view(engine, depsgraph, sync)
            sync.export(depsgraph)
            later = _engine_warnings(self._session, sync.scene, depsgraph)
        finally:
            known = sync.target.differences()
            messages = {difference.message for difference in known}
            known += [Difference(text) for text in dict.fromkeys(later) if text not in messages]
            users = _users_by_material(depsgraph) if known else {}
            for each in (placed for difference in known for placed in _placed(difference, sync)):
                shown_by = users.get(each.material.uid, ()) if each.material else ()
                found.append((each, [each.object] if each.object else shown_by))
        sync.clear()
        self._sync = sync


def check(scenes: Iterable[bpy.types.Scene], animation: bool = False) -> list[Entry]:
    """Looks at each view layer that renders, in the current frame or in all, of these scenes and
    of those that they use.

    Raises OSError or KilnError when Kiln itself does not start.
    """
    asked = (Shot(scene, _frames(scene, animation)) for scene in scenes)
    shots = dict.fromkeys(used for shot in asked for used in with_those_it_uses(shot))
    with kiln.Session(library(), "cpu") as session:
        checker = _Checker(session)
        for scene, frames, camera in shots:
            for _ in _stepping(scene, frames):
                for name in [name_of(layer) for layer in scene.view_layers if layer.use]:
                    checker.check(scene, name, camera)
    return list(checker.entries.values())


def _frames(scene: bpy.types.Scene, animation: bool) -> tuple[int, ...]:
    every = range(scene.frame_start, scene.frame_end + 1, scene.frame_step)
    return tuple(every) if animation else (scene.frame_current,)


def _stepping(scene: bpy.types.Scene, frames: tuple[int, ...]) -> Iterator[int]:
    frame, subframe = scene.frame_current, scene.frame_subframe
    if frames == (frame,):  # Setting it would undo changes that have no key yet.
        yield frame
        return
    try:
        for each in frames:
            scene.frame_set(each)
            yield each
    finally:
        scene.frame_set(frame, subframe=subframe)


def _entry_json(entry: Entry) -> dict[str, Any]:
    found = entry.difference
    return {
        "feature": found.feature,
        "message": found.message,
        "scene": entry.scene,
        "view_layers": entry.view_layers,
        "objects": [block.name for block in entry.objects],
        "material": found.material and found.material.name,
        "material_type": found.material and found.material.type,
        "node": found.node or None,
        "image": found.image and found.image.name,
    }


def as_json(entries: Iterable[Entry]) -> str:
    report = {
        "version": VERSION,
        "blender": bpy.app.version_string,
        "file": bpy.data.filepath,
        "differences": [_entry_json(entry) for entry in entries],
    }
    return json.dumps(report, indent=2) + "\n"


def save(entries: Iterable[Entry], path: Path) -> None:
    """A failure leaves an earlier file as it was."""
    if path.exists() and not path.is_file():  # Such as /dev/stdout.
        path.write_text(as_json(entries))
        return
    path = path.resolve()
    with tempfile.TemporaryDirectory(prefix=".kiln-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_text(as_json(entries))
        draft.replace(path)
