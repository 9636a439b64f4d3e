#pragma once

// The tracer's own copy of a primitive, and the box around it.

#include "kernel/base/bounds.h"
#include "kernel/base/packing.h"
#include "kernel/data/path.h"
#include "kernel/geometry/primitive.h"
#include "kernel/trace/intersect_splat.h"

namespace kiln::kernel {

// What the primitives of one mesh, or of one merged instance, have in common.
struct LeafOwner {
  Transform to_world;  // Unused without an instance.
  uint32_t instance;   // kNone unless merged.
  uint32_t visibility;
};

KERNEL_FN LeafSegment segment_leaf_of(uint32_t number, const Primitive& primitive,
                                      const Vertex* vertices) {
  const Primitive::Corners& corners = primitive.corners;
  const Vertex a = load(vertices + corners.a), b = load(vertices + corners.b);
  if (corners.label.kind() == PrimitiveKind::Splat) {
    const auto shape = bit_cast<SplatShape>(primitive.normals);
    return bit_cast<LeafSegment>(LeafSplat{a.position,
                                           number,
                                           shape.scale(),
                                           corners.c,
                                           a.radius,
                                           shape.opacity.value(),
                                           shape.rotation,
                                           {corners.label.bits | kAllRays}});
  }
  const auto segment = bit_cast<SegmentOfCurve>(primitive.normals);
  const auto coarse = [](uint32_t tangent) { return pack_coarsely(unpack_direction(tangent)); };
  // As in Cycles, the Raycast node misses curves and points.
  return {.a = a.position,
          .primitive = number,
          .b = b.position,
          .curve = corners.c,
          .radius_a = a.radius,
          .radius_b = b.radius,
          .tangents = coarse(segment.tangent_a) | coarse(segment.tangent_b) << 16,
          .label = {corners.label.bits | kAllRays}};
}

KERNEL_FN LeafTriangle leaf_of(const LeafOwner& owner, uint32_t number, const Primitive& primitive,
                               const Vertex* vertices) {
  const Primitive::Corners& corners = primitive.corners;
  if (corners.label.kind() != PrimitiveKind::Triangle)
    return bit_cast<LeafTriangle>(segment_leaf_of(number, primitive, vertices));
  const auto placed = [&](uint32_t corner) {
    const float3 position = load(vertices + corner).position;
    return owner.instance == kNone ? position : merged_position(owner.to_world, position);
  };
  return {.a = placed(corners.a),
          .primitive = number,
          .b = placed(corners.b),
          .instance = owner.instance,
          .c = placed(corners.c),
          .label = {corners.label.bits | owner.visibility}};
}

// The box that holds one primitive in all its states.
class PrimitiveBounds {
 public:
  KERNEL_FN void add_state(const LeafTriangle& leaf) {
    Bounds own = {min(leaf.a, leaf.b), max(leaf.a, leaf.b)};
    if (leaf.label.kind() == PrimitiveKind::Triangle) {
      own.grow({leaf.c, leaf.c});
      shows_ |= has_area(leaf.b - leaf.a, leaf.c - leaf.a);
    } else if (leaf.label.kind() == PrimitiveKind::Splat) {
      const auto gaussian = bit_cast<LeafSplat>(leaf);
      const float3 reach = gaussian.half_size() * 1.001f;
      own = {gaussian.center - reach, gaussian.center + reach};
      shows_ |= gaussian.radius > 0;
    } else {
      const auto segment = bit_cast<LeafSegment>(leaf);
      const bool is_round = is_sphere(leaf.label.kind());
      const float3 reach = splat(rounded_product(max(segment.radius_a, segment.radius_b),
                                                 is_round ? 1.0001f : kMiterReach));
      own = {own.low - reach, own.high + reach};
      const float3 along = leaf.b - leaf.a;
      shows_ |= segment.radius_a + segment.radius_b > 0 && is_finite(along) &&
                (is_round || !is_zero(along));
    }
    bounds_.grow(own);
  }

  KERNEL_FN const Bounds& bounds() const { return bounds_; }
  // Not without area, or too far away to be traced.
  KERNEL_FN bool can_be_hit() const { return shows_ && bounds_.is_usable(); }

 private:
  // A fused product would leave a remainder between parallel edges.
  static KERNEL_FN bool has_area(float3 a, float3 b) {
    const auto minor = [](float p, float q, float r, float s) {
      return rounded_product(p, q) - rounded_product(r, s);
    };
    const float3 area = {minor(a.y, b.z, a.z, b.y), minor(a.z, b.x, a.x, b.z),
                         minor(a.x, b.y, a.y, b.x)};
    return is_finite(area) && !is_zero(area);
  }

  Bounds bounds_ = Bounds::empty();
  bool shows_ = false;
};

}  // namespace kiln::kernel
