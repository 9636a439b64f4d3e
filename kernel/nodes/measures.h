#pragma once

// Nodes that depend on a distance: to the light, or to the triangle's edge.

#include "kernel/nodes/bump.h"

namespace kiln::kernel {

struct LightFalloffIn {
  float strength, smooth;
};
struct LightFalloffOut {
  float quadratic, linear, constant;
};

KERNEL_FN LightFalloffOut light_falloff(const LightFalloffIn& in, const ShadingPoint& point) {
  const float distance = point.ray_length;
  if (distance == kLargest) return {in.strength, in.strength, in.strength};
  const float squared = square(distance);
  const float strength =
      in.smooth > 0 ? in.strength * squared / (in.smooth + squared) : in.strength;
  return {strength, strength * distance, strength * squared};
}

struct WireframeIn {
  float3 position;
  float size;
  Switch in_pixels;
};

KERNEL_FN ValueOut wireframe(const WireframeIn& in, const ShadingPoint& point) {
  if (!point.on_triangle()) return {0};
  float reach = in.size / 2;
  if (in.in_pixels.on != 0) {
    const Frame axes = footprint_axes(point);
    reach *= (length(cross(axes.x, point.incoming)) + length(cross(axes.y, point.incoming))) / 2;
  }
  const auto near = [&](float3 from_end, float3 edge) {
    return length_squared(cross(edge, from_end)) < length_squared(edge) * square(reach);
  };
  const WorldTriangle triangle = world_triangle(point);
  const float3 at = in.position - triangle.corner;
  return {float(near(at, triangle.edge_u) || near(at, triangle.edge_v) ||
                near(at - triangle.edge_u, triangle.edge_v - triangle.edge_u))};
}

}  // namespace kiln::kernel
