"""Which of Cycles' panels and settings Kiln shows. A feature that lands adds its own here."""

import bpy

# Parents come first. One that the running Blender lacks is skipped.
PANELS = (
    "CYCLES_RENDER_PT_sampling",
    "CYCLES_RENDER_PT_sampling_viewport",
    "CYCLES_RENDER_PT_sampling_viewport_denoise",
    "CYCLES_RENDER_PT_sampling_render",
    "CYCLES_RENDER_PT_sampling_render_denoise",
    "CYCLES_RENDER_PT_sampling_advanced",
    "CYCLES_RENDER_PT_sampling_advanced_sample_subset",
    "CYCLES_RENDER_PT_light_paths",
    "CYCLES_RENDER_PT_light_paths_max_bounces",
    "CYCLES_RENDER_PT_light_paths_clamping",
    "CYCLES_RENDER_PT_light_paths_caustics",
    "CYCLES_RENDER_PT_subdivision",
    "CYCLES_RENDER_PT_curves",
    "CYCLES_RENDER_PT_curves_viewport_display",
    "CYCLES_RENDER_PT_simplify",
    "CYCLES_RENDER_PT_simplify_viewport",
    "CYCLES_RENDER_PT_simplify_render",
    "CYCLES_RENDER_PT_simplify_culling",
    "CYCLES_RENDER_PT_motion_blur",
    "CYCLES_RENDER_PT_motion_blur_curve",
    "CYCLES_RENDER_PT_film",
    "CYCLES_RENDER_PT_film_pixel_filter",
    "CYCLES_RENDER_PT_film_transparency",
    "CYCLES_RENDER_PT_performance",
    "CYCLES_RENDER_PT_performance_compositor",
    "CYCLES_RENDER_PT_performance_compositor_denoise_settings",
    "CYCLES_RENDER_PT_performance_memory",
    "CYCLES_RENDER_PT_performance_viewport",
    "CYCLES_RENDER_PT_filter",
    "CYCLES_RENDER_PT_override",
    "CYCLES_PT_post_processing",
    "CYCLES_CAMERA_PT_dof",
    "CYCLES_CAMERA_PT_dof_aperture",
    "CYCLES_OBJECT_PT_motion_blur",
    "OBJECT_PT_shading",
    "CYCLES_OBJECT_PT_shading",
    "CYCLES_OBJECT_PT_shading_shadow_terminator",
    "OBJECT_PT_shadow_terminator",
    "CYCLES_OBJECT_PT_visibility",
    "CYCLES_OBJECT_PT_visibility_ray_visibility",
    "CYCLES_OBJECT_PT_visibility_culling",
    "CYCLES_LIGHT_PT_preview",
    "CYCLES_LIGHT_PT_light",
    "CYCLES_LIGHT_PT_beam_shape",
    "CYCLES_LIGHT_PT_settings",
    "CYCLES_LIGHT_PT_nodes",
    "CYCLES_WORLD_PT_preview",
    "CYCLES_WORLD_PT_surface",
    "CYCLES_WORLD_PT_ray_visibility",
    "CYCLES_WORLD_PT_settings",
    "CYCLES_WORLD_PT_settings_surface",
    "CYCLES_PT_context_material",
    "CYCLES_MATERIAL_PT_preview",
    "CYCLES_MATERIAL_PT_surface",
    "CYCLES_MATERIAL_PT_displacement",
    "CYCLES_MATERIAL_PT_settings",
    "CYCLES_MATERIAL_PT_settings_surface",
    "CYCLES_VIEW3D_PT_shading_lighting",
    "NODE_CYCLES_MATERIAL_PT_settings",
    "NODE_CYCLES_MATERIAL_PT_settings_surface",
    "NODE_CYCLES_WORLD_PT_ray_visibility",
    "NODE_CYCLES_WORLD_PT_settings",
    "NODE_CYCLES_WORLD_PT_settings_surface",
    "NODE_CYCLES_LIGHT_PT_light",
    "NODE_CYCLES_LIGHT_PT_beam_shape",
    "NODE_CYCLES_LIGHT_PT_settings",
)

# Blender's own panels that Cycles shows and Kiln does not.
HIDDEN_STOCK_PANELS = {"VIEWLAYER_PT_layer_passes_lightgroups", "DATA_PT_volume_render"}

# Of Cycles' own settings only these show, so one that a later Cycles adds stays hidden.
_CYCLES_SETTINGS = {
    *("samples", "preview_samples", "time_limit", "use_layer_samples", "seed", "use_animated_seed"),
    *("use_sample_subset", "sample_offset", "sample_subset_length", "use_auto_tile", "tile_size"),
    *("use_denoising", "use_preview_denoising"),
    *("max_bounces", "diffuse_bounces", "glossy_bounces", "transmission_bounces"),
    *("transparent_max_bounces", "min_light_bounces", "min_transparent_bounces"),
    *("sample_clamp_direct", "sample_clamp_indirect"),
    *("blur_glossy", "caustics_reflective", "caustics_refractive"),
    *("film_exposure", "film_transparent_glass", "film_transparent_roughness"),
    *("pixel_filter_type", "filter_width"),
    *("texture_limit", "texture_limit_render", "texture_resolution", "texture_resolution_render"),
    *("shadow_terminator_offset", "shadow_terminator_geometry_offset"),
    *("use_multiple_importance_sampling", "is_portal", "sampling_method", "sample_map_resolution"),
    *("shape", "subdivisions", "use_motion_blur", "use_deform_motion", "motion_steps"),
    *("rolling_shutter_type", "rolling_shutter_duration"),
    *("dicing_rate", "preview_dicing_rate", "dicing_camera", "offscreen_dicing_scale"),
    *("max_subdivisions", "use_camera_cull", "camera_cull_margin"),
    *("use_distance_cull", "distance_cull_margin"),
    *("emission_sampling", "use_bump_map_correction"),
    *("camera", "diffuse", "glossy", "transmission"),
}
_HIDDEN_BLENDER_SETTINGS = {
    *("is_holdout", "is_shadow_catcher", "visible_volume_scatter", "visible_raycast"),
    *("use_volumes", "use_grease_pencil"),
    *("simplify_volumes", "pass_alpha_threshold"),
}


def is_honoured(owner: bpy.types.bpy_struct, name: str) -> bool:
    if isinstance(owner, bpy.types.PropertyGroup):
        return name in _CYCLES_SETTINGS
    return name not in _HIDDEN_BLENDER_SETTINGS
