#pragma once

#include "kernel/light/light_sample.h"
#include "kernel/light/spherical.h"

namespace kiln::kernel {

struct TriangleView {
  float3 corner;
  float3 a, b, c;
  float height;  // Of the receiver above the triangle's front.
  float solid_angle;

  KERNEL_FN TriangleView(const Emitter::Shape& shape, float3 from)
      : corner(shape.position - from),
        a(normalize(corner)),
        b(normalize(corner + shape.u)),
        c(normalize(corner + shape.v)),
        height(-dot(corner, shape.axis)),
        solid_angle(triangle_solid_angle(a, b, c)) {}

  KERNEL_FN bool samples_area() const {
    return !(solid_angle > kSmallSolidAngle && solid_angle < 6.2f);
  }

  KERNEL_FN float pdf(const Emitter::Shape& shape, float distance) const {
    if (!samples_area()) return 1 / solid_angle;
    return 2 * square(distance) * distance / (length(cross(shape.u, shape.v)) * fabsf(height));
  }
};

KERNEL_FN EmitterSample sample_triangle_light(const Emitter& light, float3 from, float2 random) {
  const Emitter::Shape& shape = light.shape;
  const TriangleView view(shape, from);
  if ((light.head.flags & (view.height > 0 ? kEmitsFront : kEmitsBack)) == 0) return {};
  float3 direction;
  float distance;
  if (view.samples_area()) {
    const float2 at = sample_triangle(random);
    const float3 way = view.corner + shape.u * at.x + shape.v * at.y;
    distance = length(way);
    direction = way / distance;
  } else {
    direction = sample_spherical_triangle(view.a, view.b, view.c, view.solid_angle, random);
    distance = -view.height / dot(direction, shape.axis);
  }
  // From within its own plane a triangle is not seen.
  if (!(fabsf(view.height) > 1e-6f * distance && distance > 0)) return {};
  return {direction, distance, 1, view.pdf(shape, distance)};
}

}  // namespace kiln::kernel
