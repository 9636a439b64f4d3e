"""Drives a Blender window, and looks at it through the virtual screen's frame buffer."""

import os
import subprocess
import threading
import time
from pathlib import Path

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from inside import addon, replaced, start_scene

from stage import assign

PATIENCE_SECONDS = 40  # Only a failure takes it. Software drawing compiles its shaders slowly.


def screenshot():
    """RGB from 0 to 1, bottom row first. Blender's own screenshots are black under Xvfb."""
    dump = Path(os.environ["KILN_TEST_SCREEN"]).read_bytes()
    header = np.frombuffer(dump, ">u4", 25).astype(int)
    height, row_bytes, start = header[5], header[12], header[0] + 12 * header[19]
    pixels = np.frombuffer(dump, "u1", height * row_bytes, start).reshape(height, -1, 4)
    return pixels[::-1, :, 2::-1] / 255


def window():
    return bpy.context.window_manager.windows[0]


def viewports():
    return list(addon("render.viewport").open_viewports)


def until(condition, what=""):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what or 'the condition'}"
        yield


def send(*actions):
    """Real input, since Blender's simulated Esc does not reach a render."""
    subprocess.run(["xdotool", *map(str, actions)], check=True)


def f12():
    """Holds off drawing until the render has begun, for the reason in write_access.py."""
    final, began = addon("render.final").FinalRender, threading.Event()
    run = final.run

    def announced(render, *args):
        if not render._engine.is_preview:
            began.set()
        run(render, *args)

    with replaced(final, "run", announced), bpy.context.temp_override(window=window()):
        assert bpy.ops.render.render("INVOKE_DEFAULT") == {"RUNNING_MODAL"}
        assert began.wait(PATIENCE_SECONDS), "F12 did not begin"


def f12_under_way():
    """Starts F12, and waits until it has shown an unfinished picture."""
    tiles, writer = [], addon("render.result_writer").ResultWriter
    write = writer.write
    with replaced(writer, "write", lambda *args: tiles.append(write(*args))):
        f12()
        yield from until(lambda: tiles, "a picture")


class View:
    """One 3D viewport, with nothing drawn over the picture."""

    def __init__(self, area=None):
        self.area = area or next(a for a in window().screen.areas if a.type == "VIEW_3D")
        self.space = self.area.spaces.active
        self.view = self.space.region_3d
        self.region = next(region for region in self.area.regions if region.type == "WINDOW")

    def start(self):
        with self.context():
            assign(
                self.space, show_gizmo=False, show_region_toolbar=False, show_region_header=False
            )
        self.space.overlay.show_overlays = False
        assign(self.view, view_rotation=(1, 0, 0, 0), view_location=(0, 0, 0), view_distance=14)
        self.space.shading.type = "RENDERED"
        return self

    def context(self):
        return bpy.context.temp_override(window=window(), area=self.area, region=self.region)

    def pixels(self):
        screen, region = screenshot(), self.region
        x, y = window().x + region.x, window().y + region.y
        return screen[y : y + region.height, x : x + region.width]

    def project(self, x, y, z=0):
        """With the matrix that draws the overlays."""
        return location_3d_to_region_2d(self.region, self.view, (x, y, z))

    def point_at(self, x, y):
        column, row = self.project(x, y)
        from_bottom = window().y + self.region.y + row
        send(
            "mousemove",
            int(window().x + self.region.x + column),
            int(len(screenshot()) - from_bottom),
        )
        yield from self.redrawn()

    def colour_at(self, x, y):
        column, row = self.project(x, y)
        return self.pixels()[int(row), int(column)]

    def shows(self, colour, x=0, y=0):
        def is_shown():
            return np.allclose(self.colour_at(x, y), colour, atol=0.02)

        try:
            yield from until(is_shown)
        except AssertionError:
            raise AssertionError(
                f"{self.colour_at(x, y)} instead of {colour} at {x}, {y}"
            ) from None

    def redrawn(self):
        draws = []
        handle = bpy.types.SpaceView3D.draw_handler_add(draws.append, (1,), "WINDOW", "POST_PIXEL")
        for _ in range(2):  # The second one has seen the first reach the screen.
            draws.clear()
            self.area.tag_redraw()
            yield from until(lambda: draws, "a redraw")
        bpy.types.SpaceView3D.draw_handler_remove(handle, "WINDOW")

    def settled(self):
        yield from self.redrawn()
        yield from until(
            lambda: viewports() and all(v.is_current for v in viewports()), "all samples"
        )
        yield from self.redrawn()

    def refining(self):
        """Until the latest edit has more samples than its first picture."""

        def is_refining(viewport):
            state = viewport.state
            return state.picture_restart == viewport.restarts and state.picture.samples > 1

        yield from self.redrawn()
        yield from until(lambda: all(map(is_refining, viewports())), "a second sample")

    def bounds_of(self, colour):
        """Left, bottom, right and top of the pixels that are nearer to the colour than to black."""
        rows, columns = np.nonzero(np.abs(self.pixels() - colour).max(axis=-1) < 0.3)
        return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


def start_window():
    yield from until(lambda: not addon("background").is_rendering(), "the last test's renders")
    with bpy.context.temp_override(window=window()):
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    yield
    assign(bpy.context.preferences.view, smooth_view=0, render_display_type="NONE")
    return start_scene()
