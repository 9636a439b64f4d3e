#pragma once

// Cycles' remedies for shading normals that differ from the surface's.

#include "kernel/closure/distribution.h"

namespace kiln::kernel {

// Tilts `normal` towards the true normal until its mirror direction clears the surface.
KERNEL_FN float3 reflecting_normal(float3 normal, float3 true_normal, float3 incoming) {
  const float in_z = dot(incoming, true_normal);
  const float clearance = min(0.9f * in_z, 0.01f);
  if (dot(reflect(incoming, normal), true_normal) >= clearance) return normal;

  // In the plane of both normals, the answer halves the angle between the view and the lowest
  // allowed mirror direction, which has the same length there.
  const float3 x = normalize_or(normal - true_normal * dot(normal, true_normal), normal);
  const float in_x = dot(incoming, x);
  const float out_x = safe_sqrt(in_x * in_x + in_z * in_z - clearance * clearance);
  return normalize_or(x * (in_x + out_x) + true_normal * (in_z + clearance), true_normal);
}

// Chiang, Li and Burley, "Taming the Shadow Terminator", 2019.
KERNEL_FN float bump_shadow_chiang(float3 smooth, float3 bumped, float3 direction, bool soften) {
  const float cosine = dot(bumped, direction);
  const float ratio = safe_divide(dot(smooth, direction), cosine * dot(smooth, bumped));
  if (ratio < 0) return 0;
  return ratio >= 1 || !soften ? 1.0f : ratio * (1 + ratio * (1 - ratio));
}

// Since then: Conty Estevez, Lecocq and Stein, "A Microfacet-Based Shadowing Function to Solve the
// Bump Terminator Problem", 2019.
KERNEL_FN float bump_shadow_conty(float3 smooth, float3 bumped, float3 direction, bool soften) {
  const float cos_light = dot(smooth, direction);
  const float cos_bump = dot(smooth, bumped);
  if (cos_light * cos_bump * dot(bumped, direction) < 0) return 0;
  if (!soften) return 1;
  const float alpha2 = saturate((1 / square(cos_bump) - 1) / 8);
  return 2 / (1 + sqrtf(1 + alpha2 * max(1 / max(square(cos_light), 1e-12f) - 1, 0.0f)));
}

// The object's Shading Offset: the cosine falls off `frequency` times as fast.
KERNEL_FN float terminator_shift(float cosine, float frequency) {
  if (cosine <= 0) return 1;
  return max(cosf(min(safe_acos(cosine) * frequency, kPi)), 0.0f) / cosine;
}

}  // namespace kiln::kernel
