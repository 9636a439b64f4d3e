"""Gives operators the scene as F12 would render it, without rendering."""

from collections.abc import Callable

import bpy

from .. import runtime
from ..background import is_rendering
from ..package import ENGINE_ID, library
from ..sync.scene import SceneSync
from .export import set_active_view

Action = Callable[[SceneSync], None]
_actions: dict[int, Action] = {}  # By the uid of the scene that stands in.


def is_possible() -> bool:
    """Blender would wait for a render job to end, and the job for the GIL that the caller holds."""
    return not is_rendering()


def run(context: bpy.types.Context, action: Action) -> None:
    """Raises RuntimeError when Blender, the export or the action fails.

    Only a render evaluates a scene with its render settings. It renders a copy, so that the user's
    engine and Render Result stay as they are.
    """
    scene = context.scene.copy()
    _actions[scene.session_uid] = action
    try:
        render = scene.render
        if render.engine != ENGINE_ID:  # Setting it restarts every rendered viewport.
            render.engine = ENGINE_ID
        render.use_compositing = render.use_sequencer = render.use_freestyle = False
        render.use_persistent_data = False
        for layer in scene.view_layers:
            layer.use = layer.name == context.view_layer.name
        bpy.ops.render.render(scene=scene.name, layer=context.view_layer.name)
    finally:
        del _actions[scene.session_uid]
        bpy.data.scenes.remove(scene)


def perform(engine: bpy.types.RenderEngine, depsgraph: bpy.types.Depsgraph) -> bool:
    """False if this is a real render."""
    action = _actions.get(depsgraph.scene.session_uid)
    if action is None:
        return False
    sync = SceneSync(library(), runtime.reads_image_files)
    with sync.scene:
        set_active_view(engine, depsgraph, sync)
        sync.export(depsgraph)
        action(sync)
    return True
