#pragma once

#include "kernel/geometry/surface.h"

namespace kiln::kernel {

// An emitting triangle at a time. The light tree knows it only in the middle of the shutter's time,
// which costs noise but adds no bias, since both strategies ask the same tree.
KERNEL_OUTLINED Emitter::Shape shape_at(const SceneView* scene, Emitter::Shape shape, float time) {
  const ShadingPoint point = point_in_time(*scene, shape.primitive, shape.instance, time);
  const WorldTriangle triangle = world_triangle(point);
  shape.position = triangle.corner;
  shape.u = triangle.edge_u;
  shape.v = triangle.edge_v;
  shape.axis = outward_normal(point, triangle);
  return shape;
}

}  // namespace kiln::kernel
