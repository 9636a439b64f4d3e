#pragma once

// The specular term of Ashikhmin and Shirley, "An Anisotropic Phong BRDF Model", 2000.

#include "kernel/closure/microfacet.h"

namespace kiln::kernel {

constexpr float kLeastPhongAlpha = 1e-4f;

KERNEL_FN bool is_phong_mirror(const Lobe& lobe) {
  return max(lobe.shape.x, lobe.shape.y) <= kLeastPhongAlpha;
}

KERNEL_FN float2 phong_exponents(const Lobe& lobe) {
  return {2 / square(lobe.shape.x) - 2, 2 / square(lobe.shape.y) - 2};
}

KERNEL_FN LobeValue evaluate_ashikhmin(const Lobe& lobe, float3 incoming, float3 outgoing) {
  const float cos_in = dot(lobe.orientation.normal, incoming);
  const float cos_out = dot(lobe.orientation.normal, outgoing);
  if (is_phong_mirror(lobe) || cos_in <= 0 || cos_out <= 0) return {};
  const float3 world_half = normalize(incoming + outgoing);
  const float3 half = frame_of(lobe).to_local(world_half);
  const float2 exponents = phong_exponents(lobe);
  // The logarithm of the cosine over the squared sine, which rounding would ruin near the peak.
  const float sine2 = half.x * half.x + half.y * half.y;
  const float falloff = sine2 < 1e-3f ? -0.5f - sine2 / 4 : logf(max(half.z, 1e-6f)) / sine2;
  const float pdf =
      sqrtf((exponents.x + 1) * (exponents.y + 1)) *
      expf(falloff * (exponents.x * half.x * half.x + exponents.y * half.y * half.y)) /
      (8 * kPi * max(dot(world_half, incoming), 1e-6f));
  return {splat(pdf * cos_out / max(cos_in, cos_out)), pdf};
}

KERNEL_FN LobeSample sample_ashikhmin(const Lobe& lobe, float3 incoming, float2 random) {
  const float3 normal = lobe.orientation.normal;
  if (dot(normal, incoming) <= 0) return {};
  if (is_phong_mirror(lobe))
    return {reflect(incoming, normal), kGlossyRay | kReflected | kSingular, {splat(1), 1}};
  const float2 exponents = phong_exponents(lobe);
  const float3 around = normalize({cosf(kTwoPi * random.x) * inverse_sqrt(exponents.x + 1),
                                   sinf(kTwoPi * random.x) * inverse_sqrt(exponents.y + 1), 0});
  const float log_cosine = logf(max(random.y, 1e-30f)) /
                           (exponents.x * square(around.x) + exponents.y * square(around.y) + 1);
  const float sine = safe_sqrt(-expm1f(2 * log_cosine));
  const float3 half = frame_of(lobe).to_world({around.x * sine, around.y * sine, expf(log_cosine)});
  const float3 direction = reflect(incoming, half);
  if (dot(direction, normal) <= 0) return {};
  return {direction, kGlossyRay | kReflected, {}};
}

}  // namespace kiln::kernel
