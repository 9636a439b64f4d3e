#pragma once

// Every field of items.h, with the values that it may have; floats must also be finite. A new
// field is one line here. Files store the names, so never rename one or change its type.

#include "engine/scene/items.h"
#include "engine/scene/limits.h"
#include "engine/scene/record.h"

namespace kiln::scene {

constexpr double kHalfTurn = 3.1416;  // Above pi, however that was rounded.

KILN_RECORD(Attribute) {
  KILN_FIELD(name);
  KILN_FIELD(role, AttributeRole::Generated);
  KILN_FIELD(domain, Domain::Instance);
  KILN_FIELD(components, 1, 4);
  KILN_FIELD(values);
}

KILN_RECORD(Mesh) {
  KILN_FIELD(name);
  KILN_FIELD(positions);
  KILN_FIELD(corner_vertices);
  KILN_FIELD(triangle_corners);
  KILN_FIELD(face_count, 0, kMaxMeshElements);
  KILN_FIELD(triangle_faces);
  KILN_FIELD(face_slots);
  KILN_FIELD(normal_domain, Domain::Face);
  KILN_FIELD(normals);
  KILN_FIELD(attributes);
  KILN_FIELD(generated_scale);
  KILN_FIELD(generated_offset);
  KILN_FIELD(shape, Shape::RoundLines);
  KILN_FIELD(radii);
  KILN_FIELD(curve_starts);
  KILN_FIELD(curve_pieces, 1, 16);
  KILN_FIELD(edges);
  KILN_FIELD(motion_steps, 0, kMaxMotionSteps);
  KILN_FIELD(motion_positions);
  KILN_FIELD(motion_radii);
  KILN_FIELD(motion_normals);
  KILN_FIELD(dicing_levels, 0, 16);
  KILN_FIELD(dicing_curved);
  KILN_FIELD(dicing_length, 0, kAny);
  KILN_FIELD(dicing_space);
  KILN_FIELD(dicing_perspective);
  KILN_FIELD(dicing_window);
  KILN_FIELD(dicing_offscreen_scale, 1, kAny);
  KILN_FIELD(voxel_path);
  KILN_FIELD(voxel_file);
  KILN_FIELD(voxel_clipping, 0, kAny);
  KILN_FIELD(voxel_step, 0, kAny);
  KILN_FIELD(voxel_density_in_object);
}

KILN_RECORD(Image) {
  KILN_FIELD(name);
  KILN_FIELD(path);
  KILN_FIELD(file);
  KILN_FIELD(width, 0, kMaxResolution);
  KILN_FIELD(height, 0, kMaxResolution);
  KILN_FIELD(bytes);
  KILN_FIELD(floats);
  KILN_FIELD(color_space);
  KILN_FIELD(color_transform);
  KILN_FIELD(is_data);
  KILN_FIELD(alpha, AlphaMode::Ignored);
  KILN_FIELD(movie_frame);
}

KILN_RECORD(Material) {
  KILN_FIELD(name);
  KILN_FIELD(graph);
  KILN_FIELD(emission_sampling, EmissionSampling::FrontAndBack);
  KILN_FIELD(displacement, DisplacementMethod::Both);
  KILN_FIELD(transparent_shadow);
  KILN_FIELD(bump_map_correction);
  KILN_FIELD(pass_index);
  KILN_FIELD(volume_step_rate, 0, kAny);
}

KILN_RECORD(Light) {
  KILN_FIELD(name);
  KILN_FIELD(type, LightType::Area);
  KILN_FIELD(strength);
  KILN_FIELD(material);
  KILN_FIELD(normalize);
  KILN_FIELD(radius, 0, kAny);
  KILN_FIELD(soft_falloff);
  KILN_FIELD(spot_size, 0, kHalfTurn);
  KILN_FIELD(spot_blend, 0, 1);
  KILN_FIELD(sun_angle, 0, kHalfTurn);
  KILN_FIELD(size_x, 0, kAny);
  KILN_FIELD(size_y, 0, kAny);
  KILN_FIELD(ellipse);
  KILN_FIELD(spread, 0, kHalfTurn);
  KILN_FIELD(multiple_importance);
  KILN_FIELD(cast_shadow);
  KILN_FIELD(max_bounces, 0, kMaxBounces);
  KILN_FIELD(portal);
}

KILN_RECORD(Object) {
  KILN_FIELD(name);
  KILN_FIELD(mesh);
  KILN_FIELD(light);
  KILN_FIELD(materials);
  KILN_FIELD(transforms);
  KILN_FIELD(random_ids);
  KILN_FIELD(visibility, 0, kAllRays | kNoRaycast);
  KILN_FIELD(color);
  KILN_FIELD(pass_index);
  KILN_FIELD(terminator_geometry_offset);
  KILN_FIELD(terminator_shading_offset);
  KILN_FIELD(light_group);
  KILN_FIELD(asset_name);
  KILN_FIELD(light_sets);
  KILN_FIELD(shadow_sets);
  KILN_FIELD(receiver_set, 0, 63);
  KILN_FIELD(blocker_set, 0, 63);
  KILN_FIELD(holdout);
  KILN_FIELD(shadow_catcher);
  KILN_FIELD(ao_distance, 0, kAny);
  KILN_FIELD(attributes);
  KILN_FIELD(motion_steps, 0, kMaxMotionSteps);
  KILN_FIELD(motion_transforms);
}

KILN_RECORD(World) {
  KILN_FIELD(material);
  KILN_FIELD(visibility, 0, kAllRays);
  KILN_FIELD(importance_sampling);
  KILN_FIELD(map_resolution, 0, 8192);
  KILN_FIELD(max_bounces, 0, kMaxBounces);
  KILN_FIELD(light_group);
  KILN_FIELD(cast_shadow);
  KILN_FIELD(attributes);
}

KILN_RECORD(Camera) {
  KILN_FIELD(projection, Projection::Cylindrical);
  KILN_FIELD(to_world);
  KILN_FIELD(left);
  KILN_FIELD(right);
  KILN_FIELD(bottom);
  KILN_FIELD(top);
  KILN_FIELD(clip_start);
  KILN_FIELD(clip_end);
  KILN_FIELD(aperture_radius, 0, kAny);
  KILN_FIELD(focus_distance, 0, kAny);
  KILN_FIELD(aperture_blades, 0, 1024);
  KILN_FIELD(aperture_rotation);
  KILN_FIELD(aperture_ratio, 0, kAny);
  KILN_FIELD(fisheye_fov, 0, kAny);
  KILN_FIELD(fisheye_polynomial);
  KILN_FIELD(eye_offset);
  KILN_FIELD(convergence_distance, 0, kAny);
  KILN_FIELD(pole_merge_from);
  KILN_FIELD(pole_merge_to);
  KILN_FIELD(motion_transforms);
  KILN_FIELD(motion_zoom);
  KILN_FIELD(shutter_curve);
  KILN_FIELD(rolling_shutter, 0, 1);
  KILN_FIELD(window);
}

KILN_RECORD(Settings) {
  KILN_FIELD(blender_version);
  KILN_FIELD(width, 1, kMaxResolution);
  KILN_FIELD(height, 1, kMaxResolution);
  KILN_FIELD(border);
  KILN_FIELD(tile_size, 8, kMaxResolution);
  KILN_FIELD(samples, 1, kMaxSamples);
  KILN_FIELD(sample_offset, 0, kMaxSamples);
  KILN_FIELD(seed);
  KILN_FIELD(time_limit, 0, kAny);
  KILN_FIELD(max_bounces, 0, kMaxBounces);
  KILN_FIELD(diffuse_bounces, 0, kMaxBounces);
  KILN_FIELD(glossy_bounces, 0, kMaxBounces);
  KILN_FIELD(transmission_bounces, 0, kMaxBounces);
  KILN_FIELD(transparent_bounces, 0, kMaxBounces);
  KILN_FIELD(min_bounces, 0, kMaxBounces);
  KILN_FIELD(min_transparent_bounces, 0, kMaxBounces);
  KILN_FIELD(clamp_direct, 0, kAny);
  KILN_FIELD(clamp_indirect, 0, kAny);
  KILN_FIELD(reflective_caustics);
  KILN_FIELD(refractive_caustics);
  KILN_FIELD(filter_glossy, 0, kAny);
  KILN_FIELD(filter, PixelFilter::BlackmanHarris);
  KILN_FIELD(filter_width, 0, 10);
  KILN_FIELD(exposure, 0, kAny);
  KILN_FIELD(transparent_film);
  KILN_FIELD(transparent_glass);
  KILN_FIELD(transparent_glass_roughness, 0, 1);
  KILN_FIELD(light_tree);
  KILN_FIELD(color_config);
  KILN_FIELD(passes);
  KILN_FIELD(adaptive_threshold, 0, kAny);
  KILN_FIELD(adaptive_min_samples, 0, kMaxSamples);
  KILN_FIELD(pass_alpha_threshold, 0, 1);
  KILN_FIELD(mist_start);
  KILN_FIELD(mist_depth, 0, kAny);
  KILN_FIELD(mist_falloff, 0, kAny);
  KILN_FIELD(volume_bounces, 0, kMaxBounces);
  KILN_FIELD(volume_step_rate, 0, kAny);
  KILN_FIELD(volume_max_steps, 1, 65536);
  KILN_FIELD(ao_bounces, 0, kMaxBounces);
  KILN_FIELD(ao_factor, 0, kAny);
  KILN_FIELD(ao_distance, 0, kAny);
  KILN_FIELD(ao_added, 0, kAny);
  KILN_FIELD(texture_limit, 0, kMaxResolution);
  KILN_FIELD(texture_scale, 0, 1);
  KILN_FIELD(motion_blur);
}

}  // namespace kiln::scene
