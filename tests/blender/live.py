"""A viewport's sync without a window: Blender's handlers give the same list of updates."""

import time

import bpy
from inside import addon


class LiveSync:
    def __init__(self):
        self.calls = []  # The scene's set_ and remove_ functions, as they were called.
        self.seconds = 0.0
        screen = bpy.data.screens["Layout"]
        self.space = next(area for area in screen.areas if area.type == "VIEW_3D").spaces.active
        self.sync = self.fresh()
        scene = self.sync.scene
        for name in dir(scene):
            if name.startswith(("set_", "remove_")):
                setattr(scene, name, self._noting(name, getattr(scene, name)))
        for handlers in (
            bpy.app.handlers.depsgraph_update_post,
            bpy.app.handlers.frame_change_post,
        ):
            handlers.append(self._on_update)  # Until the next file is loaded.

    def fresh(self):
        sync = addon("sync.scene").SceneSync(
            addon("package").library(), addon("runtime").reads_image_files
        )
        sync.export(bpy.context.evaluated_depsgraph_get(), self.space)
        return sync

    def flush(self):
        """Returns the calls since the last flush."""
        bpy.context.view_layer.update()
        calls, self.calls[:] = sorted(self.calls), []
        return calls

    def _noting(self, name, function):
        return lambda *arguments: (self.calls.append(name), function(*arguments))

    def _on_update(self, _scene, depsgraph):
        start = time.thread_time()
        self.sync.update(depsgraph, self.space)
        self.seconds = time.thread_time() - start
