#include "engine/accel/primitive_bounds.h"

#include <algorithm>

namespace kiln::accel {
namespace {

Box box_of(const kernel::LeafTriangle& triangle) {
  Box box = Box::around(lanes(triangle.a));
  box.grow(Box::around(lanes(triangle.b)));
  if (triangle.label.kind() == kernel::PrimitiveKind::Triangle) {
    box.grow(Box::around(lanes(triangle.c)));
    return box;
  }
  const auto segment = kernel::bit_cast<kernel::LeafSegment>(triangle);
  const float margin = is_sphere(segment.label.kind()) ? 1.0001f : kernel::kMiterReach;
  const Lanes reach = lanes(kernel::splat(std::max(segment.radius_a, segment.radius_b) * margin));
  return {box.low - reach, box.high + reach};
}

bool has_area(const kernel::LeafTriangle& triangle) {
  if (triangle.label.kind() == kernel::PrimitiveKind::Triangle) {
    const kernel::float3 area = cross(triangle.b - triangle.a, triangle.c - triangle.a);
    return is_finite(area) && !is_zero(area);
  }
  const auto segment = kernel::bit_cast<kernel::LeafSegment>(triangle);
  return segment.radius_a + segment.radius_b > 0 &&
         (is_sphere(segment.label.kind()) || !is_zero(segment.b - segment.a));
}

}  // namespace

void PrimitiveBounds::add_state(const kernel::LeafTriangle& primitive) {
  box_.grow(box_of(primitive));
  shows_ = shows_ || has_area(primitive);
}

}  // namespace kiln::accel
