#pragma once

// A ray, and its test against one triangle.

#include "kernel/trace/bvh.h"

namespace kiln::kernel {

// A ray with what its tests share, in the space of the tree that it is in.
struct TraceRay {
  float3 origin;
  float3 direction;
  float3 inverse;  // Of the direction.
  // Rows of a shear that sends the ray along an axis. A vertex lands on the same point for every
  // triangle that shares it, which closes all cracks: Woop, Benthin and Wald, "Watertight
  // Ray/Triangle Intersection", 2013.
  float3 across_x, across_y;

  uint32_t octant;  // Bit k: the direction is positive along axis k.
};

KERNEL_FN TraceRay prepare_ray(float3 origin, float3 direction) {
  const float3 size = abs(direction);
  const float tiny = max(largest(size) * 0x1p-40f, 1e-30f);
  const float3 inverse = {1 / copysignf(max(size.x, tiny), direction.x),
                          1 / copysignf(max(size.y, tiny), direction.y),
                          1 / copysignf(max(size.z, tiny), direction.z)};
  TraceRay ray = {origin, direction, inverse, {}, {}, 0};
  ray.octant = (inverse.x > 0 ? 1 : 0) | (inverse.y > 0 ? 2 : 0) | (inverse.z > 0 ? 4 : 0);
  if (size.x >= size.y && size.x >= size.z) {
    ray.across_x = {-direction.y * inverse.x, 1, 0};
    ray.across_y = {-direction.z * inverse.x, 0, 1};

  } else if (size.y >= size.z) {
    ray.across_x = {0, -direction.z * inverse.y, 1};
    ray.across_y = {1, -direction.x * inverse.y, 0};

  } else {
    ray.across_x = {1, 0, -direction.x * inverse.z};
    ray.across_y = {0, 1, -direction.y * inverse.z};
  }
  return ray;
}

struct TriangleCrossing {
  bool found;
  float t, u, v;
};

KERNEL_FN TriangleCrossing intersect_triangle(const TraceRay& ray, const LeafTriangle& triangle,
                                              float t_min, float t_max) {
  const auto project = [](float3 row, float3 offset) {
    return multiply_add(row.z, offset.z,
                        multiply_add(row.y, offset.y, rounded_product(row.x, offset.x)));
  };
  const auto area = [](float2 p, float2 q) {
    return rounded_product(p.x, q.y) - rounded_product(p.y, q.x);
  };
  const float3 to_a = triangle.a - ray.origin, to_b = triangle.b - ray.origin,
               to_c = triangle.c - ray.origin;
  const float2 a = {project(ray.across_x, to_a), project(ray.across_y, to_a)};
  const float2 b = {project(ray.across_x, to_b), project(ray.across_y, to_b)};
  const float2 c = {project(ray.across_x, to_c), project(ray.across_y, to_c)};
  const float3 weights = {area(b, c), area(c, a), area(a, b)};
  if (smallest(weights) < 0 && largest(weights) > 0) return {};

  const float scale = 1 / sum(weights);
  // From the plane's equation, which is exactly 0 for a ray that starts on an axis-aligned face.
  const float3 normal = cross(triangle.b - triangle.a, triangle.c - triangle.a);
  const float t = dot(to_a, normal) / dot(ray.direction, normal);
  return {t >= t_min && t <= t_max && is_finite(scale), t, weights.y * scale, weights.z * scale};
}

}  // namespace kiln::kernel
