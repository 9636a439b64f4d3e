#pragma once

// Uniform directions towards a rectangle and a triangle.

#include "kernel/sampling/shapes.h"

namespace kiln::kernel {

// Below this solid angle, points uniform in area are as good, and single precision is not.
constexpr float kSmallSolidAngle = 0.003f;

// Van Oosterom and Strackee 1983, for unit vectors to the corners.
KERNEL_FN float triangle_solid_angle(float3 a, float3 b, float3 c) {
  return 2 * atan2f(fabsf(dot(a, cross(b - a, c - a))), 1 + dot(a, b) + dot(b, c) + dot(c, a));
}

// Arvo, "Stratified Sampling of Spherical Triangles", 1995. The first number cuts the triangle
// a, b, m of that share of the area, by solving the formula above for m on the arc from a to c.
KERNEL_FN float3 sample_spherical_triangle(float3 a, float3 b, float3 c, float solid_angle,
                                           float2 random) {
  const float3 side = normalize_or(c - a - a * dot(c - a, a), a);
  const float half = solid_angle * random.x / 2;
  const float rise = sinf(half) * (1 + dot(a, b));
  const float run = cosf(half) * fabsf(dot(a, cross(b - a, side))) - sinf(half) * dot(b - a, side);
  const float3 m = normalize_or(a * (run * run - rise * rise) + side * (2 * rise * run), a);
  const float drop = random.y * length_squared(m - b) / 2;
  return b * (1 - drop) + normalize_or(m - b - b * dot(m - b, b), m) * safe_sqrt(drop * (2 - drop));
}

// Urena, Fajardo and King, "An Area-Preserving Parametrization for Spherical Rectangles", 2013.
// The viewer is at the origin, and the rectangle in the plane z = depth.
struct SphericalRectangle {
  float2 low, high;
  float depth;

  // The signed solid angle of the rectangle between the z axis and (x, y).
  KERNEL_FN float corner(float x, float y) const {
    return atan2f(x * y, depth * sqrtf(x * x + y * y + depth * depth));
  }

  KERNEL_FN float area() const { return (high.x - low.x) * (high.y - low.y); }

  KERNEL_FN bool is_small() const {
    const float2 near = {clamp(0.0f, low.x, high.x), clamp(0.0f, low.y, high.y)};
    const float distance2 = near.x * near.x + near.y * near.y + depth * depth;
    return area() * depth < kSmallSolidAngle * distance2 * sqrtf(distance2);
  }

  KERNEL_FN float strip(float x) const { return corner(x, high.y) - corner(x, low.y); }

  // `before` is strip(low.x), and `solid_angle` is strip(high.x) - before.
  KERNEL_FN float2 sample(float before, float solid_angle, float2 random) const {
    const float s0 = low.y * inverse_sqrt(low.y * low.y + depth * depth);
    const float s1 = high.y * inverse_sqrt(high.y * high.y + depth * depth);
    // strip(x) is asin(s1 w) - asin(s0 w), where w is the sine of the angle to x; solve for w.
    const float target = before + random.x * solid_angle;
    const float sine = sinf(target);
    const float x = clamp(
        safe_divide(depth * sine, safe_sqrt(square(s1 - s0) +
                                            4 * s0 * s1 * square(sinf(target / 2)) - sine * sine) +
                                      1e-20f),
        low.x, high.x);
    const float distance2 = x * x + depth * depth;
    const float h = mix(low.y * inverse_sqrt(distance2 + low.y * low.y),
                        high.y * inverse_sqrt(distance2 + high.y * high.y), random.y);
    return {x, clamp(h * sqrtf(distance2 / max(1 - h * h, 1e-12f)), low.y, high.y)};
  }
};

}  // namespace kiln::kernel
