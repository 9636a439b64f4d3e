#pragma once

// Distances along a ray in proportion to the inverse square of that to a light: Kulla and Fajardo,
// "Importance Sampling Techniques for Path Tracing in Participating Media", 2012.

#include "kernel/light/segment.h"

namespace kiln::kernel {

struct Equiangular {
  float from, to;
  float nearest, gap;
  float first_angle, span;  // A span of 0: the light reaches none of the segment.

  KERNEL_FN Equiangular(const RaySegment& segment, const Emitter& light) {
    const Emitter::Shape& shape = light.shape;
    const EmitterKind kind = light.head.kind;
    const bool is_flat = kind == EmitterKind::Triangle || kind == EmitterKind::Area;
    const bool is_narrowed = kind == EmitterKind::Area && light.beam.slope > 0;
    const float radius = is_flat ? length(shape.u + shape.v) / 2 : shape.radius;
    const float cosine = kind == EmitterKind::Spot   ? light.beam.edge
                         : is_narrowed               ? inverse_sqrt(1 + square(light.beam.edge))
                         : kind == EmitterKind::Area ? 0.0f
                                                     : -1.0f;
    float3 center = shape.position;
    if (kind == EmitterKind::Triangle) center += (shape.u + shape.v) / 3;
    const LightCone cone(center, radius, shape.axis, cosine);
    const RaySegment lit = cone.lit_part(segment);
    from = lit.from;
    to = lit.to;

    // A narrow beam fades with the distance from its cone's apex.
    const float3 offset = lit.origin - (is_narrowed ? cone.apex : center);
    const float size = is_flat ? sqrtf(length(cross(shape.u, shape.v))) / 2 : radius / 2;
    nearest = -dot(offset, lit.direction);
    gap = sqrtf(length_squared(offset + lit.direction * nearest) + size * size + 1e-12f);
    first_angle = atan2f(from - nearest, gap);
    span = lit.is_empty() ? 0 : max(atan2f(to - nearest, gap) - first_angle, 0.0f);
  }

  KERNEL_FN float sample(float random) const {
    return clamp(nearest + gap * tanf(first_angle + random * span), from, to);
  }

  KERNEL_FN float pdf(float t) const {
    if (span == 0 || t < from || t > to) return 0;
    return gap / (span * (gap * gap + square(t - nearest)));
  }
};

}  // namespace kiln::kernel
