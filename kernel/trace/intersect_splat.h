#pragma once

// A ray meets a splat where that is densest along it, and only with the probability of its opacity
// there: Sun et al., "Stochastic Ray Tracing of Transparent 3D Gaussians", 2025.

#include "kernel/base/packing.h"
#include "kernel/data/path.h"
#include "kernel/geometry/splat.h"
#include "kernel/trace/intersect.h"

namespace kiln::kernel {

// A splat in a LeafSegment.
struct alignas(16) LeafSplat {
  float3 center;
  uint32_t primitive;
  float3 scale;
  uint32_t point;
  float radius, opacity;
  PackedRotation rotation;
  PrimitiveLabel label;

  // The square of the standard deviations at which it is a thirtieth as opaque as at its sphere.
  KERNEL_FN float squared_reach() const { return square(radius / largest(scale)) + 7; }

  KERNEL_FN float3 half_size() const {
    const Frame axes = rotation.frame();
    const float3 x = axes.x * scale.x, y = axes.y * scale.y, z = axes.z * scale.z;
    return min(safe_sqrt((x * x + y * y + z * z) * squared_reach()), splat(radius));
  }
};

// The same for every kernel and tracer that is given the ray.
KERNEL_FN uint32_t noise_of(const RayStart& start, const RayEnd& end, uint32_t instance) {
  const auto mixed = [](uint32_t bits, float3 a) {
    return mix_bits(mix_bits(mix_bits(bits + as_uint(a.x)) + as_uint(a.y)) + as_uint(a.z));
  };
  return mixed(mixed(instance, start.origin), end.direction);
}

// u and v say where the ray passes the centre, in frame_around() its direction. `ray_noise` gives
// noise_of() the ray.
template <typename Noise>
KERNEL_FN TriangleCrossing intersect_splat(const TraceRay& ray, const LeafSplat& leaf, float t_min,
                                           float t_max, const Noise& ray_noise) {
  const float3 direction = ray.direction;
  const float nearest = dot(leaf.center - ray.origin, direction) / length_squared(direction);
  const float3 passing = ray.origin - leaf.center + direction * nearest;
  if (!(length_squared(passing) < square(leaf.radius))) return {};
  const Frame axes = leaf.rotation.frame();
  const float further = way_to_densest(axes, leaf.scale, passing, direction);
  const float t = nearest + further;
  const float3 offset = passing + direction * further;
  const float deviations = length_squared(axes.to_local(offset) / leaf.scale);
  if (!(t >= t_min && t <= t_max && deviations < leaf.squared_reach() &&
        largest(abs(offset)) < leaf.radius))
    return {};
  const float random = unit_float(mix_bits(ray_noise() + leaf.primitive * 0x9E3779B9U));
  const float3 across = frame_around(normalize(direction)).to_local(passing);
  return {random < leaf.opacity * expf(-deviations / 2), t, across.x, across.y};
}

}  // namespace kiln::kernel
