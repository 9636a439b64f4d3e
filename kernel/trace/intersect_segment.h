#pragma once

// A ray against a sphere or a segment of a curve. Only their outsides are met, but for open tubes.

#include "kernel/trace/intersect_splat.h"

namespace kiln::kernel {

// A segment as its ray sees it. Ends that lie near the ray keep their precision far from its
// origin.
struct SegmentInView {
  float3 a, b;  // From the nearest point of the ray.
  float t_a, t_b;
};

// u runs along it, and v across it from -1 to 1.
KERNEL_FN TriangleCrossing cross_ribbon(const LeafSegment& segment, const SegmentInView& seen,
                                        float3 direction) {
  const float3 tangent_a = unpack_coarse(segment.tangents);
  const float3 tangent_b = unpack_coarse(segment.tangents >> 16);
  const float3 side_a = cross(direction, tangent_a), side_b = cross(direction, tangent_b);
  const float scale_a = inverse_sqrt(length_squared(side_a));
  const float scale_b = inverse_sqrt(length_squared(side_b));
  const float past_a = -dot(seen.a, tangent_a) * scale_a;
  const float before_b = dot(seen.b, tangent_b) * scale_b;
  if (!(past_a >= 0 && before_b > 0)) return {};
  const float u = past_a / (past_a + before_b);
  const float3 side =
      mix(side_a * (scale_a * segment.radius_a), side_b * (scale_b * segment.radius_b), u);
  const float v = -dot(mix(seen.a, seen.b, u), side) / length_squared(side);
  const float t = mix(seen.t_a, seen.t_b, u);
  // A ribbon turns to each ray, so one that starts within its width would always be blocked.
  const float width = 2 * mix(segment.radius_a, segment.radius_b, u);
  return {fabsf(v) <= 1 && square(t) * length_squared(direction) > square(width), t, u, v};
}

// A cone between the planes across its tangents. u runs along it, and v is the angle around it.
KERNEL_FN TriangleCrossing cross_tube(const LeafSegment& segment, const SegmentInView& seen,
                                      float3 direction) {
  const float3 axis = segment.b - segment.a;
  const float scale = 1 / length_squared(axis);
  const float u_start = -dot(seen.a, axis) * scale, u_rate = dot(direction, axis) * scale;
  const float3 out = -seen.a - axis * u_start, out_rate = direction - axis * u_rate;
  const float radius = mix(segment.radius_a, segment.radius_b, u_start);
  const float radius_rate = (segment.radius_b - segment.radius_a) * u_rate;
  // Solved from where the ray is nearest to the axis, or a long thin tube would round away.
  const float nearest = -dot(out, out_rate) / max(length_squared(out_rate), 1e-30f);
  const float3 gap = out + out_rate * nearest;
  const float radius_there = radius + radius_rate * nearest;
  const float a = length_squared(out_rate) - square(radius_rate);
  const float b = radius_there * radius_rate;
  const float discriminant = square(b) - a * (length_squared(gap) - square(radius_there));
  if (!(discriminant >= 0)) return {};
  const auto is_between_ends = [&](float t) {
    const float3 from_a = direction * t - seen.a;
    return radius + radius_rate * t > 0 && dot(from_a, unpack_coarse(segment.tangents)) >= 0 &&
           dot(from_a - axis, unpack_coarse(segment.tangents >> 16)) < 0;
  };
  float t = nearest + (b - sqrtf(discriminant)) / a;
  if (!is_between_ends(t)) {
    t = nearest + (b + sqrtf(discriminant)) / a;
    if (segment.label.kind() != PrimitiveKind::OpenTube || !is_between_ends(t)) return {};
  }
  const float3 around = frame_around(normalize(axis)).to_local(out + out_rate * t);
  return {true, seen.t_a + t, u_start + u_rate * t, atan2f(around.y, around.x)};
}

// u is the angle around Z, and v the angle from it.
KERNEL_FN TriangleCrossing cross_sphere(const LeafSegment& segment, const SegmentInView& seen,
                                        float3 direction) {
  const float depth = square(segment.radius_a) - length_squared(seen.a);
  if (!(depth > 0)) return {};
  const float t = -sqrtf(depth / length_squared(direction));
  const float3 out = direction * t - seen.a;
  return {true, seen.t_a + t, atan2f(out.y, out.x),
          atan2f(sqrtf(square(out.x) + square(out.y)), out.z)};
}

template <typename Noise>
KERNEL_FN TriangleCrossing intersect_segment(const TraceRay& ray, const LeafSegment& segment,
                                             float t_min, float t_max, const Noise& ray_noise) {
  if (segment.label.kind() == PrimitiveKind::Splat)
    return intersect_splat(ray, bit_cast<LeafSplat>(segment), t_min, t_max, ray_noise);
  const float3 direction = ray.direction;
  const float3 to_a = segment.a - ray.origin, to_b = segment.b - ray.origin;
  const float scale = 1 / length_squared(direction);
  const float t_a = dot(to_a, direction) * scale, t_b = dot(to_b, direction) * scale;
  const SegmentInView seen = {to_a - direction * t_a, to_b - direction * t_b, t_a, t_b};

  // Most rays pass far from the axis.
  const float3 along = seen.b - seen.a;
  const float nearest = saturate(-dot(seen.a, along) / max(length_squared(along), 1e-30f));
  const float reach = kMiterReach * max(segment.radius_a, segment.radius_b);
  if (length_squared(seen.a + along * nearest) > square(reach)) return {};

  TriangleCrossing crossing =
      segment.label.kind() == PrimitiveKind::Ribbon ? cross_ribbon(segment, seen, direction)
      : is_sphere(segment.label.kind())             ? cross_sphere(segment, seen, direction)
                                                    : cross_tube(segment, seen, direction);
  crossing.found = crossing.found && crossing.t >= t_min && crossing.t <= t_max;
  return crossing;
}

}  // namespace kiln::kernel
