"""Draws the viewport's latest picture through Blender's view transform."""

import bpy
import gpu
from gpu_extras.batch import batch_for_shader

from .. import binding as kiln


class Display:
    def __init__(self) -> None:
        self._texture: gpu.types.GPUTexture | None = None
        self._serial = 0
        self._corners = (0, 0, 0, 0)

    def take(self, state: kiln.ViewportState) -> None:
        """Needs Blender's GPU context, so only drawing may call it."""
        if state.picture is None or state.picture_serial == self._serial:
            return
        rect, scale = state.picture.rect, state.picture_divider
        pixels = state.picture.passes["Combined"].reshape(-1)
        data = gpu.types.Buffer("FLOAT", pixels.size, pixels)
        self._texture = gpu.types.GPUTexture((rect.width, rect.height), format="RGBA16F", data=data)
        self._serial = state.picture_serial
        left, bottom = rect.x * scale, rect.y * scale
        self._corners = (left, bottom, left + rect.width * scale, bottom + rect.height * scale)

    def draw(self, engine: bpy.types.RenderEngine, scene: bpy.types.Scene) -> None:
        if self._texture is None:
            return
        left, bottom, right, top = self._corners
        shader = gpu.shader.from_builtin("IMAGE")
        quad = {
            "pos": ((left, bottom), (right, bottom), (left, top), (right, top)),
            "texCoord": ((0, 0), (1, 0), (0, 1), (1, 1)),
        }
        gpu.state.blend_set("ALPHA_PREMULT")
        engine.bind_display_space_shader(scene)
        shader.bind()
        shader.uniform_sampler("image", self._texture)
        batch_for_shader(shader, "TRI_STRIP", quad).draw(shader)
        engine.unbind_display_space_shader()
        gpu.state.blend_set("NONE")
