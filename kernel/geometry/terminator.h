#pragma once

// Cycles starts grazing shadow rays on the curved surface that the normals imply, which hides the
// facets of the shadow terminator. It is on by default, so its shape is part of the picture.

#include "kernel/geometry/surface.h"

namespace kiln::kernel {

// How far to go towards the curved surface, from 0 to 1.
KERNEL_FN float terminator_share(float cutoff, float cos_shading, float cos_true) {
  if (cos_shading < cutoff) return saturate(2 - (cos_true + cos_shading) / cutoff);
  return saturate(1 - cos_true / cutoff);
}

// From the point to the curved surface, on the side that `side` points to.
KERNEL_FN float3 terminator_lift(const ShadingPoint& point, const TriangleNormals& packed,
                                 float3 side) {
  const TriangleCorners triangle = traced_corners(point);
  const bool merged = is_merged(point);
  const float3 corners[3] = {triangle.a, triangle.b, triangle.c};
  float3 normals[3] = {unpack_direction(packed.a), unpack_direction(packed.b),
                       unpack_direction(packed.c)};
  if (merged) {
    KERNEL_UNROLL
    for (float3& normal : normals) normal = normal_to_world(point, normal);
  }
  float3 lift = interpolate(normals[0], normals[1], normals[2], point.u, point.v);
  if (!merged) lift = transform_direction(to_world_of(point), lift);
  const float sign = dot(lift, side) > 0 ? 1.0f : -1.0f;

  // A parabola over the edges, but no less than the lowest of the corners' tangent planes once
  // each is raised above the other two corners.
  const float3 here = interpolate(corners[0], corners[1], corners[2], point.u, point.v);
  float plane = kLargest;
  KERNEL_UNROLL
  for (int i = 0; i < 3; ++i) {
    const float3 up = normals[i] * sign;
    const float raised = max(
        max(dot(corners[(i + 1) % 3] - corners[i], up), dot(corners[(i + 2) % 3] - corners[i], up)),
        0.0f);
    plane = min(plane, max(dot(corners[i] - here, up) + raised, 0.0f));
  }
  const float weights[3] = {1 - point.u - point.v, point.u, point.v};
  float parabola = 0;
  KERNEL_UNROLL
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    parabola += weights[i] * weights[j] * dot(normals[j] - normals[i], corners[j] - corners[i]);
  }
  return lift * (sign * max(plane, sign * parabola / 2));
}

struct ShadowOrigin {
  float3 position;
  bool skips_surface;
};

KERNEL_FN ShadowOrigin shadow_origin(const SurfaceHit& hit, float3 normal, float3 to_light) {
  const ShadingPoint& point = hit.point;
  const float cutoff = load(&point.scene.instances[point.instance].identity.terminator_offset);
  const float cos_shading = dot(normal, to_light);
  const float3 side = cos_shading < 0 ? -point.true_normal : point.true_normal;
  const float cos_true = dot(side, to_light);
  const float share = cutoff > 0 ? terminator_share(cutoff, fabsf(cos_shading), cos_true) : 0.0f;
  if (share > 0 && point.kind == PrimitiveKind::Triangle) {
    const TriangleNormals normals = normals_of(point, point.primitive);
    if (normals.smooth != 0) {
      const float3 lifted = point.position + terminator_lift(point, normals, side) * share;
      return {lifted + (leave_surface(hit, cos_true > 0 ? to_light : side) - point.position),
              cos_true > 0};
    }
  }
  return {leave_surface(hit, to_light), true};
}

}  // namespace kiln::kernel
