#include "engine/accel/primitive_bounds.h"

#include <algorithm>

#include "engine/base/tasks.h"

namespace kiln::accel {
namespace {

Box box_of(const kernel::Triangle& triangle) {
  Box box = Box::around(lanes(triangle.a));
  box.grow(Box::around(lanes(triangle.b)));
  if (triangle.kind() == kernel::Primitive::Triangle) {
    box.grow(Box::around(lanes(triangle.c)));
    return box;
  }
  const auto piece = kernel::bit_cast<kernel::Piece>(triangle);
  const float margin = piece.kind() >= kernel::Primitive::Ribbon ? kernel::kMiterReach : 1.0001f;
  const Lanes reach = lanes(kernel::splat(std::max(piece.radius_a, piece.radius_b) * margin));
  return {box.low - reach, box.high + reach};
}

bool has_area(const kernel::Triangle& triangle) {
  if (triangle.kind() == kernel::Primitive::Triangle) {
    const kernel::float3 area = cross(triangle.b - triangle.a, triangle.c - triangle.a);
    return is_finite(area) && !is_zero(area);
  }
  const auto piece = kernel::bit_cast<kernel::Piece>(triangle);
  return piece.radius_a + piece.radius_b > 0 &&
         (piece.kind() < kernel::Primitive::Ribbon || !is_zero(piece.b - piece.a));
}

}  // namespace

Bulk<Reference> references_to(std::span<const kernel::Triangle> triangles, size_t states) {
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
