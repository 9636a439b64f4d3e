#include "engine/accel/primitive_bounds.h"

#include <algorithm>

#include "engine/base/tasks.h"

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

Bulk<Reference> references_to(std::span<const kernel::LeafTriangle> triangles, size_t states) {
  Bulk<Reference> references(triangles.size() / states);
  parallel_for_each(references.size(), 1 << 13, [&](size_t i) {
    Box box = Box::empty();
    bool shows = false;
    for (size_t at = i; at < triangles.size(); at += references.size()) {
      box.grow(box_of(triangles[at]));
      shows = shows || has_area(triangles[at]);
    }
    references[i] = Reference::to(shows && is_usable(box) ? i : kernel::kNone, box);
  });
  return references;
}

}  // namespace kiln::accel
