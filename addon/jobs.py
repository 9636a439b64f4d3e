"""Kiln's own settings, `scene.kiln`, and the variables by which a farm overrides them."""

import glob
import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

import bpy

from . import binding as kiln
from .behaviours import blender_has
from .sync.common import SyncError
from .sync.names import name_of

VERSION = 1  # Of KilnSceneSettings. It rises when an older Kiln would misread them.
_SWITCHES = dict.fromkeys(("1", "true", "yes", "on"), True)
_SWITCHES |= dict.fromkeys(("0", "false", "no", "off"), False)
_LONGEST_STEM = 40
_RELATIVE_PATH = {"PATH_SUPPORTS_BLEND_RELATIVE"} if blender_has("RelativePathOption") else set()


def _note_version(settings: "KilnSceneSettings", _context: bpy.types.Context) -> None:
    settings.version = max(settings.version, VERSION)


def _note_passes(settings: "KilnSceneSettings", context: bpy.types.Context) -> None:
    _note_version(settings, context)
    for layer in settings.id_data.view_layers:
        layer.update_render_passes()


class KilnSceneSettings(bpy.types.PropertyGroup):
    version: bpy.props.IntProperty(options={"HIDDEN"})  # type: ignore[valid-type]
    strict: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Fail on Differences",
        description="Save no frame of which something would differ from Cycles",
        options=set(),
        update=_note_version,
    )
    use_checkpoints: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Checkpoints",
        description="Keep each frame's samples on the disk, and go on from them in the next render",
        options=set(),
        update=_note_version,
    )
    checkpoint_folder: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Folder",
        description="Where the checkpoints are kept",
        default="//checkpoints",
        subtype="DIR_PATH",
        options=_RELATIVE_PATH,
        update=_note_version,
    )
    checkpoint_seconds: bpy.props.FloatProperty(  # type: ignore[valid-type]
        name="Interval",
        description="Seconds between writes of a checkpoint",
        default=60,
        min=0,
        soft_min=1,
        subtype="TIME_ABSOLUTE",
        options=set(),
        update=_note_version,
    )
    steer_by_denoiser: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Steer by Denoiser",
        description="Spend the samples where the denoised picture is still uncertain",
        options=set(),
        update=_note_version,
    )
    temporal_denoising: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Temporal Denoising",
        description="Denoise an animation's frames, and a moving view, with the help of the last",
        options=set(),
        update=_note_passes,
    )


def differences(scene: bpy.types.Scene) -> list[str]:
    if scene.kiln.version <= VERSION:
        return []
    return [
        f'Scene "{name_of(scene)}": its Kiln settings are of a newer Kiln, and some are ignored.'
    ]


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _switch(variable: str, setting: bool) -> bool:
    if not (text := _variable(variable)):
        return setting
    if text.lower() not in _SWITCHES:
        raise SyncError(f'{variable} is "{text}", but must be 1 or 0')
    return _SWITCHES[text.lower()]


def is_strict(scene: bpy.types.Scene) -> bool:
    return _switch("KILN_STRICT", scene.kiln.strict)


def steers_by_denoiser(scene: bpy.types.Scene) -> bool:
    return _switch("KILN_STEER_BY_DENOISER", scene.kiln.steer_by_denoiser)


def denoises_over_time(scene: bpy.types.Scene) -> bool:
    return _switch("KILN_TEMPORAL_DENOISING", scene.kiln.temporal_denoising)


@dataclass(frozen=True)
class SamplePart:
    """One of several renders that share a frame's samples, to be joined by `kiln merge`."""

    number: int  # From 1.
    count: int

    def narrow(self, settings: kiln.Settings) -> None:
        total = settings.samples
        if self.count > total:
            raise SyncError(f"KILN_SAMPLE_PART asks for {self.count} parts of {total} samples")
        first, end = (total * number // self.count for number in (self.number - 1, self.number))
        settings.sample_offset += first
        settings.samples = end - first
        # A subset of the samples gets a stricter threshold, but a part keeps the scene's own.
        settings.adaptive_threshold *= self.count**0.5


def sample_part() -> SamplePart | None:
    if not (text := _variable("KILN_SAMPLE_PART")):
        return None
    found = re.fullmatch(r"(\d{1,9})\s*(?:/|of)\s*(\d{1,9})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise SyncError(f'KILN_SAMPLE_PART is "{text}", but must be like 1/8, counted from 1')
    return SamplePart(int(found[1]), int(found[2]))


def uses_checkpoints(scene: bpy.types.Scene) -> bool:
    return bool(_variable("KILN_CHECKPOINTS") or scene.kiln.use_checkpoints)


def checkpoint_folder(scene: bpy.types.Scene) -> Path | None:
    """None when checkpoints are off."""
    if not uses_checkpoints(scene):
        return None
    if not (text := _variable("KILN_CHECKPOINTS") or scene.kiln.checkpoint_folder.strip()):
        raise SyncError("checkpoints are on, but have no folder")
    if text.startswith("//") and not bpy.data.filepath:
        raise SyncError(f'checkpoints go to "{text}", beside a .blend file that is not saved yet')
    return Path(os.path.expanduser(bpy.path.abspath(text)))


def _digest(value: object, digits: int) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:digits]


def _file_stem() -> str:
    return Path(bpy.data.filepath).stem[:_LONGEST_STEM] or "untitled"


def _ending(folder: Path) -> str:
    """Tells this file's checkpoints from those of others that share its stem and the folder."""
    blend, folder = Path(os.path.abspath(bpy.data.filepath)), Path(os.path.abspath(folder))
    is_beside = folder.parent == blend.parent and len(blend.stem) < _LONGEST_STEM
    if is_beside or not bpy.data.filepath:
        return ".checkpoint"
    # With one kind of slash, so that a render begun on Linux goes on under Windows.
    way = os.path.relpath(blend, folder) if blend.drive.lower() == folder.drive.lower() else blend
    return f".{_digest(Path(way).as_posix(), 6)}.checkpoint"


def checkpoint(
    depsgraph: bpy.types.Depsgraph, view: str, exported: kiln.Scene
) -> kiln.Checkpoint | None:
    scene = depsgraph.scene_eval
    if (folder := checkpoint_folder(scene)) is None:
        return None
    folder.mkdir(parents=True, exist_ok=True)
    # Hashed, since the names in a scene may hold anything.
    job = (name_of(scene), name_of(depsgraph.view_layer), view, scene.frame_subframe)
    digest = _digest((*job, exported.settings().sample_offset), 12)
    start = f"{_file_stem()}.{scene.frame_current:04}.{digest}"
    path = folder / (start + _ending(folder))
    if not path.exists():  # The .blend file may have moved, or be a farm's copy.
        others = sorted(folder.glob(f"{glob.escape(start)}*.checkpoint"))
        path = exported.find_checkpoint(others) or path
    return kiln.Checkpoint(path, scene.kiln.checkpoint_seconds)


def existing_checkpoints(folder: Path) -> list[Path]:
    """Those of this .blend file."""
    pattern = re.escape(_file_stem()) + r"\.-?\d+\.[0-9a-f]{12}" + re.escape(_ending(folder))
    return [path for path in folder.glob("*.checkpoint") if re.fullmatch(pattern, path.name)]


def register() -> None:
    bpy.utils.register_class(KilnSceneSettings)
    bpy.types.Scene.kiln = bpy.props.PointerProperty(type=KilnSceneSettings)


def unregister() -> None:
    del bpy.types.Scene.kiln
    bpy.utils.unregister_class(KilnSceneSettings)
