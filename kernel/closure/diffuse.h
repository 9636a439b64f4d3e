#pragma once

#include "kernel/closure/lobe.h"

namespace kiln::kernel {

// Fujii's Oren-Nayar model, with the multiple scattering of Portsmouth, Kutz and Hill, "EON: A
// practical energy-preserving rough diffuse BRDF", 2024.
struct OrenNayar {
  float sigma;

  KERNEL_FN float scale() const { return 1 / (1 + sigma * (0.5f - 2 / (3 * kPi))); }
  KERNEL_FN float mean_albedo() const {
    return scale() * (1 + sigma * (2 / 3.0f - 28 / (15 * kPi)));
  }

  KERNEL_FN float albedo(float cosine) const {
    const float c = clamp(cosine, 1e-3f, 1.0f);
    const float s = sine_from_cosine(c);
    const float g = s * (acosf(c) - s * c) + 2 / 3.0f * (s / c * (1 - s * s * s) - s);
    return scale() * (1 + sigma * g * kInversePi);
  }

  // The part of the multiple scattering term that does not depend on the outgoing direction.
  KERNEL_FN float3 repeated(float3 color, float cos_in) const {
    const float mean = mean_albedo();
    return color * (mean * (1 - albedo(cos_in)) / (1 - mean)) / (splat(1) - color * (1 - mean));
  }
};

KERNEL_FN LobeValue evaluate_oren_nayar(const Lobe& lobe, float3 incoming, float3 outgoing) {
  const OrenNayar model = {lobe.shape.x};
  const float cos_out = dot(lobe.orientation.normal, outgoing);
  const float cos_in = max(dot(lobe.orientation.normal, incoming), 0.0f);
  if (cos_out <= 0) return {};
  float alignment = dot(incoming, outgoing) - cos_in * cos_out;
  if (alignment > 0) alignment /= max(cos_in, cos_out);
  const float3 value = splat(model.scale() * (1 + model.sigma * alignment)) +
                       xyz(lobe.color) * (1 - model.albedo(cos_out));
  return {value * (cos_out * kInversePi), cos_out * kInversePi};
}

}  // namespace kiln::kernel
