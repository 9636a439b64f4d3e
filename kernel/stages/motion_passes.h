#pragma once

// Cycles' passes of motion, in pixels: to where a point was a frame before, and from where it will
// be a frame later. As in Cycles, they stay black under motion blur.

#include "kernel/camera/panorama.h"
#include "kernel/camera/shader_axes.h"
#include "kernel/film/planes.h"
#include "kernel/geometry/track.h"

namespace kiln::kernel {

// Each place in the camera's space of its own frame.
KERNEL_FN Track as_seen(const SceneView& scene, const Track& track) {
  return {transform_point(scene.shutter.to_camera_at_start, track.before),
          transform_point(scene.camera.to_camera, track.now),
          transform_point(scene.shutter.to_camera_at_end, track.after)};
}

KERNEL_FN float4 pixel_motion(const SceneView& scene, const Track& seen) {
  const Camera& camera = scene.camera;
  const auto pixel_of = [&](float3 place, float zoom) {
    const float2 at = frame_position(camera, place) * (1 / zoom);
    return float2{at.x / camera.pixel_size.x, at.y / camera.pixel_size.y};
  };
  const float2 here = pixel_of(seen.now, 1);
  const float2 back = pixel_of(seen.before, scene.shutter.zoom.x) - here;
  const float2 ahead = here - pixel_of(seen.after, scene.shutter.zoom.y);
  return {back.x, back.y, ahead.x, ahead.y};
}

// What a flat mirror that stands still shows of it.
KERNEL_FN Track mirrored(const Track& track, float3 origin, float3 normal) {
  const auto image_of = [&](float3 place) {
    return place - normal * (2 * dot(place - origin, normal));
  };
  return {image_of(track.before), image_of(track.now), image_of(track.after)};
}

KERNEL_FN void add_vectors(const FilmView& film, uint32_t pixel, float4 vectors) {
  if (!is_finite(dot(vectors, vectors))) return;
  add_to_plane(film, kMotion, pixel, vectors);
  add_if_wanted(film, kClearness, pixel, {0, 1, 0});
}

// Only the camera's turn and zoom move the world. In perspective, Cycles leaves out the division
// by the direction's depth.
KERNEL_FN float3 backward_motion_of_world(const SceneView& scene, float3 direction) {
  const Camera& camera = scene.camera;
  if (camera.orthographic != 0) return {};
  const auto pixel_of = [&](const Transform& to_camera, float zoom) {
    const float3 seen = transform_direction(to_camera, direction);
    const float depth = camera.panorama.kind == PanoramaKind::None ? -seen.z : 1.0f;
    const float2 at = (frame_position(camera, seen) * (1 / zoom) - camera.corner) * depth;
    return float3{at.x / camera.pixel_size.x, at.y / camera.pixel_size.y, 0};
  };
  return pixel_of(scene.shutter.to_camera_at_start, scene.shutter.zoom.x) -
         pixel_of(camera.to_camera, 1);
}

KERNEL_FN float depth_gained(const Camera& camera, const Track& seen) {
  return to_shader_axes(camera, seen.before - seen.now).z;
}

}  // namespace kiln::kernel
