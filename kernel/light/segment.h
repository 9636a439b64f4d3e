#pragma once

// Estimates of the light that emitters give a whole stretch of a ray in a volume.

#include "kernel/light/mesh_light.h"

namespace kiln::kernel {

struct RaySegment {
  float3 origin, direction;
  float from, to;
  uint32_t set_bit = 0;  // As a Receiver's.
  float extinction = 0;  // As far as it is known.

  KERNEL_FN bool is_empty() const { return !(from < to); }

  // The part in a cone of less than a half space.
  KERNEL_FN RaySegment in_cone(float3 apex, float3 axis, float cosine) const {
    const float3 offset = origin - apex;
    const float climb = dot(direction, axis), height = dot(offset, axis);
    const float a = climb * climb - cosine * cosine;
    const float b = climb * height - dot(direction, offset) * cosine * cosine;
    const float c = height * height - length_squared(offset) * cosine * cosine;
    RaySegment part = *this;
    if (a == 0) return part;
    // The double cone cuts the line into up to three parts.
    const float middle = -b / a, half = safe_sqrt(b * b - a * c) / fabsf(a);
    if (a < 0 || climb > 0) part.from = max(from, a < 0 ? middle - half : middle + half);
    if (a < 0 || climb < 0) part.to = min(to, a < 0 ? middle + half : middle - half);
    if (a < 0 && height + climb * middle < 0) part.to = part.from;
    return part;
  }
};

// Light that leaves a sphere within some angle of an axis stays in a cone with its apex behind it.
struct LightCone {
  float3 apex, axis;
  float cosine;

  KERNEL_FN LightCone(float3 center, float radius, float3 direction, float cos_angle)
      : apex(center), axis(direction), cosine(min(cos_angle, kNarrowest)) {
    if (cos_angle > -kWidest) cosine = max(cosine, kWidest);
    if (cosine > 0) apex = center - axis * (radius / sine_from_cosine(cosine));
  }

  KERNEL_FN RaySegment lit_part(const RaySegment& segment) const {
    return cosine > 0 ? segment.in_cone(apex, axis, cosine) : segment;
  }

 private:
  static constexpr float kNarrowest = 0.9998f, kWidest = 0.02f;  // For the sake of precision.
};

// It may be zero where a little light arrives, so another strategy must be able to find that.
KERNEL_FN float importance(const LightNode& node, const RaySegment& segment) {
  const float radius2 = length_squared(node.half_size);
  const bool has_cone = node.two_sided == 0 && node.cos_facing > 0 && node.cos_beam >= 0;
  const float cosine = node.cos_facing * node.cos_beam -
                       sine_from_cosine(node.cos_facing) * sine_from_cosine(node.cos_beam);
  const RaySegment lit =
      LightCone(node.center, sqrtf(radius2), node.axis, has_cone ? cosine : -1).lit_part(segment);
  if (lit.is_empty() || (node.unlit_sets & segment.set_bit) != 0) return 0;

  const float3 way = node.center - lit.origin;
  const float nearest = dot(way, lit.direction);
  const float gap2 = length_squared(way - lit.direction * nearest) + radius2 / 4 + 1e-12f;
  // The inverse square integrates to the angle that the part spans, over the gap. This is its
  // chord.
  const float first = lit.from - nearest, last = min(lit.to - nearest, 1e15f);
  const float to_first = inverse_sqrt(gap2 + first * first);
  const float to_last = inverse_sqrt(gap2 + last * last);
  const float chord2 =
      square(last * to_last - first * to_first) + gap2 * square(to_last - to_first);
  const float depth = lit.extinction * (clamp(nearest, lit.from, lit.to) - segment.from);
  return node.intensity * sqrtf(chord2 / gap2) * expf(-min(depth, 30.0f));
}

// Suns and the world light all of it alike, so there is nothing to aim at.
KERNEL_FN float distant_importance(const Emitter&, const RaySegment&) { return 0; }

KERNEL_FN RaySegment in_mesh_space(const LightsView& lights, uint32_t emitter,
                                   const RaySegment& segment) {
  const Transform to_object =
      load(&lights.instances[load(&lights.emitters[emitter].shape.instance)].to_object);
  const float3 direction = transform_direction(to_object, segment.direction);
  const float scale = length(direction);
  return {transform_point(to_object, segment.origin),
          direction / scale,
          segment.from * scale,
          min(segment.to, 1e15f) * scale,
          segment.set_bit,
          segment.extinction / scale};
}

}  // namespace kiln::kernel
