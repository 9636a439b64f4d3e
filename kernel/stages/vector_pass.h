#pragma once

// The Vector pass, in pixels: to where a point was a frame before, and from where it will be a
// frame later.

#include "kernel/camera/panorama.h"
#include "kernel/film/planes.h"
#include "kernel/geometry/curve.h"

namespace kiln::kernel {

// Takes the three places in the camera's space of their own frame.
KERNEL_FN float4 pixel_motion(const SceneView& scene, float3 before, float3 now, float3 after) {
  const Camera& camera = scene.camera;
  const auto pixel_of = [&](float3 seen, float zoom) {
    const float2 at = frame_position(camera, seen) * (1 / zoom);
    return float2{at.x / camera.pixel_size.x, at.y / camera.pixel_size.y};
  };
  const float2 here = pixel_of(now, 1);
  const float2 back = pixel_of(before, scene.shutter.zoom.x) - here;
  const float2 ahead = here - pixel_of(after, scene.shutter.zoom.y);
  return {back.x, back.y, ahead.x, ahead.y};
}

// The point in one motion step of its primitive. Curves and spheres go by their middle.
KERNEL_FN float3 stored_position(const ShadingPoint& point, uint32_t primitive) {
  const bool is_triangle = point.kind == PrimitiveKind::Triangle;
  const auto [a, b, c] = vertices_of(point.scene, point.instance, primitive, is_triangle);
  if (is_triangle) return interpolate(a.position, b.position, c.position, point.u, point.v);
  if (is_point(point.kind)) return a.position;
  const SegmentOfCurve place = segment_of(point);
  return mix(a.position, b.position, point.u * float(place.count) - float(place.index));
}

KERNEL_FN float4 motion_vectors(const ShadingPoint& point) {
  const SceneView& scene = point.scene;
  const Motion* motions = scene.geometry.motions;
  const Motion motion = motions != nullptr ? load(motions + point.instance) : Motion{};
  const Instance& instance = scene.instances[point.instance];
  const float3 now =
      point.kind == PrimitiveKind::Triangle
          ? point.position
          : transform_point(load(&instance.to_world), stored_position(point, point.primitive));
  float3 before = now, after = now;
  KERNEL_NO_UNROLL
  for (uint32_t end = 0; end < 2 && (motion.pose_count | motion.shape_count) != 0; ++end) {
    const uint32_t step = end == 0 ? 1 : motion.shape_count;
    const float3 local = motion.shape_count != 0
                             ? stored_position(point, point.primitive + step * motion.stride)
                             : transform_point(load(&instance.to_object), now);
    Transform to_world = load(&instance.to_world);
    if (motion.pose_count != 0) {
      to_world = moved_transform(&point.scene, point.instance, float(end), true);
    }
    after = transform_point(to_world, local);
    if (end == 0) before = after;
  }
  return pixel_motion(scene, transform_point(scene.shutter.to_camera_at_start, before),
                      transform_point(scene.camera.to_camera, now),
                      transform_point(scene.shutter.to_camera_at_end, after));
}

KERNEL_FN bool wants_vectors(const FilmView& film, const SceneView& scene) {
  return film.planes[kMotion] != nullptr && scene.shutter.gives_vectors != 0;
}

KERNEL_FN void add_vectors(const FilmView& film, uint32_t pixel, float4 vectors) {
  if (!is_finite(dot(vectors, vectors))) return;
  add_to_plane(film, kMotion, pixel, vectors);
  add_if_wanted(film, kClearness, pixel, {0, 1, 0});
}

}  // namespace kiln::kernel
