#pragma once

// Affine transforms and orthonormal frames.

#include "kernel/base/vector.h"

namespace kiln::kernel {

// An affine transform, as the top three rows of its matrix.
struct Transform {
  struct Row {
    float3 axis;
    float offset;
  };
  Row x, y, z;
};

KERNEL_FN float3 translation(const Transform& m) { return {m.x.offset, m.y.offset, m.z.offset}; }

KERNEL_FN float3 transform_direction(const Transform& m, float3 a) {
  return {dot(m.x.axis, a), dot(m.y.axis, a), dot(m.z.axis, a)};
}

KERNEL_FN float3 transform_point(const Transform& m, float3 a) {
  return transform_direction(m, a) + translation(m);
}

// Normals go through the transpose of the opposite transform.
KERNEL_FN float3 transform_transposed(const Transform& m, float3 a) {
  return m.x.axis * a.x + m.y.axis * a.y + m.z.axis * a.z;
}

struct Frame {
  float3 x, y, z;

  KERNEL_FN float3 to_local(float3 a) const { return {dot(a, x), dot(a, y), dot(a, z)}; }
  KERNEL_FN float3 to_world(float3 a) const { return x * a.x + y * a.y + z * a.z; }
};

// Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
KERNEL_FN Frame frame_around(float3 z) {
  const float sign = copysignf(1.0f, z.z);
  const float a = -1 / (sign + z.z);
  const float b = z.x * z.y * a;
  return {{1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
}

// The frame around `z` whose x is nearest to `tangent`.
KERNEL_FN Frame frame_along(float3 z, float3 tangent) {
  const float3 side = cross(z, tangent);
  if (!(length_squared(side) > 1e-12f)) return frame_around(z);
  const float3 y = normalize(side);
  return {cross(y, z), y, z};
}

}  // namespace kiln::kernel
