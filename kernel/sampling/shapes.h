#pragma once

// Maps from the unit square.

#include "kernel/base/transform.h"

namespace kiln::kernel {

// Shirley and Chiu's concentric map, which keeps strata compact.
KERNEL_FN float2 sample_disc(float2 random) {
  const float a = 2 * random.x - 1;
  const float b = 2 * random.y - 1;
  const bool wide = a * a > b * b;
  const float radius = wide ? a : b;
  const float angle = (kPi / 4) * safe_divide(wide ? b : a, radius);
  const float along = radius * cosf(angle);
  const float across = radius * sinf(angle);
  return wide ? float2{along, across} : float2{across, along};
}

KERNEL_FN float3 sample_cosine_hemisphere(float2 random) {
  const float2 disc = sample_disc(random);
  return {disc.x, disc.y, safe_sqrt(1 - disc.x * disc.x - disc.y * disc.y)};
}

// Uniform around +Z. `height` is one minus the cosine of the half angle: 1 is the hemisphere.
KERNEL_FN float3 sample_cone(float height, float2 random) {
  const float2 disc = sample_disc(random);
  const float drop = height * (disc.x * disc.x + disc.y * disc.y);
  const float scale = safe_sqrt(height * (2 - drop));
  return {disc.x * scale, disc.y * scale, 1 - drop};
}

KERNEL_FN float cone_pdf(float height) { return 1 / (kTwoPi * height); }

// Barycentric u and v. Heitz, "A Low-Distortion Map Between Triangle and Square", 2019.
KERNEL_FN float2 sample_triangle(float2 random) {
  if (random.y > random.x) return {random.x / 2, random.y - random.x / 2};
  return {random.x - random.y / 2, random.y / 2};
}

// A regular polygon inside the unit circle, with an edge's centre in the direction `rotation`.
KERNEL_FN float2 sample_polygon(uint32_t corners, float rotation, float2 random) {
  const float wedge = floorf(random.x * float(corners));
  const float radius = sqrtf(random.x * float(corners) - wedge);
  const float half = kPi / float(corners);
  const float along = radius * cosf(half);
  const float across = radius * sinf(half) * (2 * random.y - 1);
  const float angle = rotation + 2 * half * wedge;
  return {along * cosf(angle) - across * sinf(angle), along * sinf(angle) + across * cosf(angle)};
}

// Makes a choice of the given probability, and stretches `random` so that it can be used again.
KERNEL_FN bool choose(float probability, float& random) {
  const bool chosen = random < probability;
  random =
      min(chosen ? random / probability : (random - probability) / (1 - probability), kBelowOne);
  return chosen;
}

// Likewise among three channels, whose probabilities sum to 1.
KERNEL_FN int pick_channel(float3 probabilities, float& random) {
  if (choose(probabilities.x, random) || !(probabilities.y + probabilities.z > 0)) return 0;
  return choose(probabilities.y / (probabilities.y + probabilities.z), random) ? 1 : 2;
}

// A direction at the given cosine to an axis, turned about it by `random`.
KERNEL_FN float3 around(float3 axis, float cosine, float random) {
  const float sine = sine_from_cosine(cosine);
  const float angle = kTwoPi * random - kPi;
  return frame_around(axis).to_world({sine * cosf(angle), sine * sinf(angle), cosine});
}

// Veach's power heuristic, in a form that cannot overflow.
KERNEL_FN float mis_weight(float own_pdf, float other_pdf) {
  return other_pdf > 0 ? 1 / (1 + square(other_pdf / own_pdf)) : 1.0f;
}

}  // namespace kiln::kernel
