"""The settings that Blender's own panels show only when the engine's name is Cycles."""

import bpy

from ..package import ENGINE_ID

_RANGES = ("u_min", "u_max", "v_min", "v_max")
_PANORAMA_SETTINGS = {
    "EQUIRECTANGULAR": ("latitude_min", "latitude_max", "longitude_min", "longitude_max"),
    "FISHEYE_EQUIDISTANT": ("fisheye_fov",),
    "FISHEYE_EQUISOLID": ("fisheye_lens", "fisheye_fov"),
    "FISHEYE_LENS_POLYNOMIAL": ("fisheye_fov", *(f"fisheye_polynomial_k{k}" for k in range(5))),
    "CENTRAL_CYLINDRICAL": (
        *(f"central_cylindrical_range_{end}" for end in _RANGES),
        "central_cylindrical_radius",
    ),
}


def _is_ours(context: bpy.types.Context) -> bool:
    return context.engine == ENGINE_ID and hasattr(context.scene, "cycles")


def draw_panorama(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    camera = context.camera
    if context.engine == ENGINE_ID and camera.type == "PANO":
        column = panel.layout.column()
        column.separator()
        for name in ("panorama_type", *_PANORAMA_SETTINGS.get(camera.panorama_type, ())):
            column.prop(camera, name)


def draw_feature_set(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    """Before Blender 5, adaptive subdivision is experimental."""
    if _is_ours(context) and hasattr(context.scene.cycles, "feature_set"):
        panel.layout.prop(context.scene.cycles, "feature_set")


class KILN_PT_adaptive_subdivision(bpy.types.Panel):
    bl_label = "Adaptive Subdivision"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "modifier"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.object
        return _is_ours(context) and bool(
            obj and obj.modifiers and obj.modifiers[-1].type == "SUBSURF"
        )

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.use_property_decorate = False
        draw_feature_set(self, context)
        owner, details = context.object.modifiers[-1], ["adaptive_space", "adaptive_pixel_size"]
        if not hasattr(owner, "use_adaptive_subdivision"):
            owner, details = context.object.cycles, ["dicing_rate"]
        elif owner.adaptive_space == "OBJECT":
            details[1] = "adaptive_object_edge_length"
        column = self.layout.column()
        column.active = getattr(context.scene.cycles, "feature_set", "") != "SUPPORTED"
        column.prop(owner, "use_adaptive_subdivision")
        column = column.column()
        column.active = owner.use_adaptive_subdivision
        for name in details:
            column.prop(owner, name)


def register() -> None:
    bpy.utils.register_class(KILN_PT_adaptive_subdivision)
    bpy.types.DATA_PT_lens.append(draw_panorama)
    bpy.types.RENDER_PT_context.append(draw_feature_set)


def unregister() -> None:
    bpy.types.RENDER_PT_context.remove(draw_feature_set)
    bpy.types.DATA_PT_lens.remove(draw_panorama)
    bpy.utils.unregister_class(KILN_PT_adaptive_subdivision)
