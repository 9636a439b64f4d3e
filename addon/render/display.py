"""Draws the viewport's latest picture through Blender's view transform."""

import bpy
import gpu
from gpu_extras.presets import draw_texture_2d

from .. import binding as kiln


class Display:
    def __init__(self) -> None:
        self._texture: gpu.types.GPUTexture | None = None
        self._serial = 0
        self._place = kiln.Rect()

    def take(self, state: kiln.ViewportState) -> None:
        """Needs Blender's GPU context, so only drawing may call it."""
        if state.picture is None or state.picture_serial == self._serial:
            return
        rect, scale = state.picture.rect, state.picture_divider
        pixels = state.picture.passes["Combined"].reshape(-1)
        data = gpu.types.Buffer("FLOAT", pixels.size, pixels)
        self._texture = gpu.types.GPUTexture((rect.width, rect.height), format="RGBA16F", data=data)
        self._serial = state.picture_serial
        self._place = kiln.Rect(*(value * scale for value in rect))

    def draw(self, engine: bpy.types.RenderEngine, scene: bpy.types.Scene) -> None:
        if self._texture is None:
            return
        gpu.state.blend_set("ALPHA_PREMULT")
        engine.bind_display_space_shader(scene)
        draw_texture_2d(self._texture, self._place[:2], self._place.width, self._place.height)
        engine.unbind_display_space_shader()
        gpu.state.blend_set("NONE")
