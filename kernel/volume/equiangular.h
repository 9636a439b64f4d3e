#pragma once

// Distances along a ray in proportion to the inverse square of that to a light: Kulla and Fajardo,
// "Importance Sampling Techniques for Path Tracing in Participating Media", 2012.

#include "kernel/data/lights.h"

namespace kiln::kernel {

struct Equiangular {
  float from = 0, to = 0;
  float nearest = 0, gap = 0;
  float first_angle = 0, span = 0;  // A span of 0: there is no light to aim at.

  KERNEL_FN Equiangular() {}

  KERNEL_FN Equiangular(float3 origin, float3 direction, float start, float end,
                        const Emitter& light)
      : from(start), to(end) {
    const Emitter::Shape& shape = light.shape;
    float3 center = shape.position;
    if (light.head.kind == EmitterKind::Triangle) center += (shape.u + shape.v) / 3;
    const float3 offset = origin - center;
    if (light.head.kind == EmitterKind::Spot && light.beam.edge > 0)
      keep_to_cone(offset, direction, shape.axis, light.beam.edge);
    nearest = -dot(offset, direction);
    const bool is_flat =
        light.head.kind == EmitterKind::Triangle || light.head.kind == EmitterKind::Area;
    const float size = is_flat ? sqrtf(length(cross(shape.u, shape.v))) / 2 : shape.radius / 2;
    gap = sqrtf(length_squared(offset + direction * nearest) + size * size + 1e-12f);
    first_angle = atan2f(from - nearest, gap);
    span = max(atan2f(to - nearest, gap) - first_angle, 0.0f);
  }

  KERNEL_FN float sample(float random) const {
    return clamp(nearest + gap * tanf(first_angle + random * span), from, to);
  }

  KERNEL_FN float pdf(float t) const {
    if (span == 0 || t < from || t > to) return 0;
    return gap / (span * (gap * gap + square(t - nearest)));
  }

 private:
  // The cone's surface cuts the line into up to three parts; the lit one stays.
  KERNEL_FN void keep_to_cone(float3 offset, float3 direction, float3 axis, float cosine) {
    const float climb = dot(direction, axis);
    const float height = dot(offset, axis);
    const float a = climb * climb - cosine * cosine;
    const float b = climb * height - dot(direction, offset) * cosine * cosine;
    const float c = height * height - length_squared(offset) * cosine * cosine;
    if (a == 0 || b * b < a * c) return;
    const float middle = -b / a;
    const float half = sqrtf(b * b - a * c) / fabsf(a);
    if (a < 0 || climb > 0) from = max(from, a < 0 ? middle - half : middle + half);
    if (a < 0 || climb < 0) to = min(to, a < 0 ? middle + half : middle - half);
  }
};

}  // namespace kiln::kernel
