"""Steps a final render through its shutter's time, to export the motion."""

import math
from collections.abc import Callable
from dataclasses import replace

import bpy

from .. import binding as kiln
from ..behaviours import blender_has
from ..sync.camera import final_camera
from ..sync.motion import Shutter
from ..sync.scene import SceneSync
from ..sync.timeline import begin

CURVE_SAMPLES = 256

Cameras = dict[str, kiln.Camera]  # By view.


def _cameras(engine: bpy.types.RenderEngine, obj: bpy.types.Object) -> Cameras:
    render, active, found = engine.path_resolve("render"), engine.active_view_get(), {}
    for name in [view.name for view in engine.get_result().views]:
        engine.active_view_set(name)
        found[name] = final_camera(engine, obj, render)
    engine.active_view_set(active)
    return found


def _with_shutter(camera: kiln.Camera, scene: bpy.types.Scene) -> kiln.Camera:
    mapping, cycles = scene.render.motion_blur_shutter_curve, scene.cycles
    mapping.initialize()
    curve = mapping.curves[0]
    openness = [mapping.evaluate(curve, (i + 0.5) / CURVE_SAMPLES) for i in range(CURVE_SAMPLES)]
    rolls = cycles.rolling_shutter_type != "NONE"
    return replace(
        camera,
        shutter_curve=tuple(max(value, 0.0) for value in openness),
        rolling_shutter=1 - cycles.rolling_shutter_duration if rolls else 0.0,
    )


def _moving(middle: kiln.Camera, steps: list[kiln.Camera], shutter: Shutter) -> kiln.Camera:
    if any(step.to_world != middle.to_world for step in steps):
        middle = replace(middle, motion_transforms=[x for step in steps for x in step.to_world])
    zooms = shutter.blurs or shutter.only_looks_back or blender_has("VectorPassFollowsZoom")
    if steps and zooms and middle.projection == kiln.Projection.PERSPECTIVE:
        widths = [end.right - end.left for end in (steps[0], steps[-1])]
        middle = replace(middle, motion_zoom=[w / (middle.right - middle.left) for w in widths])
    return middle


def export_with_motion(
    engine: bpy.types.RenderEngine,
    depsgraph: bpy.types.Depsgraph,
    sync: SceneSync,
    export: Callable[[], None],
) -> None:
    """Calls `export`, and adds motion to what that wrote if the view layer needs it."""
    shutter = Shutter.of(depsgraph, engine.is_animation)
    sync.keep_for_motion(shutter is not None)
    export()
    if shutter is None:
        return
    scene = depsgraph.scene_eval
    frame, subframe = scene.frame_current, scene.frame_subframe
    camera = (engine.camera_override or scene.camera).original  # A marker may switch the scene's.

    def go_to(time: float) -> Cameras:
        moment = frame + subframe + shutter.shift + time * shutter.frames / 2
        engine.frame_set(math.floor(moment), moment % 1)
        sync.target.on_bulk()
        return _cameras(engine, camera.evaluated_get(depsgraph))

    try:
        if shutter.shift:  # As in Cycles, materials stay those of the frame itself.
            seen = {0.0: go_to(0.0)}
            sync.export(depsgraph)
        else:
            seen = {0.0: _cameras(engine, camera.evaluated_get(depsgraph))}
        begin("Export: motion")
        reader, camera_times = sync.motion_reader(shutter, depsgraph), shutter.times(camera)
        for time in sorted({*reader.times(), *camera_times} - {0.0}):
            if shutter.only_looks_back and time > 0:
                seen[time] = seen[0.0]
                continue
            seen[time] = go_to(time)
            reader.sample(time, depsgraph)
    finally:
        engine.frame_set(frame, subframe)  # It moves the user's scene too.
    cameras = {
        view: _moving(
            _with_shutter(middle, depsgraph.scene_eval),
            [seen[t][view] for t in camera_times],
            shutter,
        )
        for view, middle in seen[0.0].items()
    }
    sync.add_motion(reader, cameras)
