#pragma once

#include "kernel/closure/lobe.h"
#include "kernel/sampling/shapes.h"

namespace kiln::kernel {

// Zeltner, Burley and Chiang, "Practical Multiple-Scattering Sheen Using Linearly Transformed
// Cosines", 2022, through the analytic fits of its table that the MaterialX project publishes.
struct SheenFit {
  float scale, shear, albedo;
};

KERNEL_FN SheenFit fit_sheen(float cosine, float roughness) {
  const float c = saturate(cosine);
  const float r = clamp(roughness, 0.01f, 1.0f);
  const float width = r * (0.0206607f + 1.58491f * r) / (0.0379424f + r * (1.32227f + r));
  const float peak =
      r * (-0.193854f + r * (-1.14885f + r * (1.7932f - 0.95943f * r * r))) / (0.046391f + r);
  const float base =
      r * (0.000654023f + r * (-0.0207818f + 0.119681f * r)) / (1.26264f + r * (r - 1.92021f));
  return {r * (2.58126f * c + 0.813703f * r) / (1 + c * (0.310327f * c + 2.60994f * r)),
          sqrtf(1 - c) * (r - 1) * r * r * r /
              (0.0000254053f + c * (1.71228f - 1.71506f * r) + 1.34174f * r * r),
          saturate(base + expf(-square((c - peak) / width) / 2) / (width * 2.50662827f))};
}

KERNEL_FN LobeValue evaluate_sheen(const Lobe& lobe, float3 incoming, float3 outgoing) {
  const float3 out = frame_along(lobe.orientation.normal, incoming).to_local(outgoing);
  const float3 original = {lobe.shape.x * out.x + lobe.shape.y * out.z, lobe.shape.x * out.y,
                           out.z};
  const float density =
      max(out.z, 0.0f) * kInversePi * square(lobe.shape.x / length_squared(original));
  return {splat(density), density};
}

KERNEL_FN float3 sample_sheen(const Lobe& lobe, float3 incoming, float2 random) {
  const float3 original = sample_cosine_hemisphere(random);
  const float3 out = {original.x - lobe.shape.y * original.z, original.y,
                      lobe.shape.x * original.z};
  return frame_along(lobe.orientation.normal, incoming).to_world(normalize(out));
}

// Ashikhmin, Premoze and Shirley's velvet: an inverted Gaussian of facets with V-cavity masking.
KERNEL_FN LobeValue evaluate_velvet(const Lobe& lobe, float3 incoming, float3 outgoing) {
  const float3 normal = lobe.orientation.normal;
  const float cos_in = dot(normal, incoming);
  const float cos_out = dot(normal, outgoing);
  if (cos_in <= 0 || cos_out <= 0) return {};
  const float3 half = normalize(incoming + outgoing);
  const float cos_half = dot(normal, half);
  const float sine2 = max(1 - cos_half * cos_half, 1e-5f);
  const float variance = square(lobe.shape.x);
  const float density =
      expf(-cos_half * cos_half / (sine2 * variance)) / (kPi * variance * sine2 * sine2);
  const float masking =
      min(2 * cos_half * min(cos_in, cos_out) / max(dot(half, incoming), 1e-5f), 1.0f);
  return {splat(density * masking / (4 * cos_in)), 1 / kTwoPi};
}

}  // namespace kiln::kernel
