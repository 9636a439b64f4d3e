#pragma once

// Where a point of a surface is at the start, the middle and the end of the scene's motion.

#include "kernel/geometry/curve.h"

namespace kiln::kernel {

struct Track {
  float3 before, now, after;
};

// The point in one motion step of its primitive. Curves and spheres go by their middle.
KERNEL_FN float3 stored_position(const ShadingPoint& point, uint32_t primitive) {
  const bool is_triangle = point.kind == PrimitiveKind::Triangle;
  const auto [a, b, c] = vertices_of(point.scene, point.instance, primitive, is_triangle);
  if (is_triangle) return interpolate(a.position, b.position, c.position, point.u, point.v);
  if (is_point(point.kind)) return a.position;
  const SegmentOfCurve place = segment_of(point);
  return mix(a.position, b.position, point.u * float(place.count) - float(place.index));
}

// It does not depend on the time of the ray that found the point.
KERNEL_FN Track track_of(const ShadingPoint& point) {
  const SceneView& scene = point.scene;
  const Motion* motions = scene.geometry.motions;
  const Motion motion = motions != nullptr ? load(motions + point.instance) : Motion{};
  const Transform* still = &scene.instances[point.instance].to_world;
  const float3 middle = stored_position(point, point.primitive);
  const float3 now = transform_point(load(still), middle);
  Track track = {now, now, now};
  KERNEL_NO_UNROLL
  for (uint32_t end = 0; end < 2 && (motion.pose_count | motion.shape_count) != 0; ++end) {
    const uint32_t step = end == 0 ? 1 : motion.shape_count;
    const float3 local = motion.shape_count != 0
                             ? stored_position(point, point.primitive + step * motion.stride)
                             : middle;
    track.after = transform_point(motion.pose_count != 0
                                      ? moved_transform(&scene, point.instance, float(end), true)
                                      : load(still),
                                  local);
    if (end == 0) track.before = track.after;
  }
  return track;
}

}  // namespace kiln::kernel
