#pragma once

// Distributions of microfacet normals, in the lobe's frame.

#include "kernel/sampling/shapes.h"

namespace kiln::kernel {

struct Distribution {
  float alpha_x, alpha_y;
  bool beckmann;

  KERNEL_FN bool is_mirror() const { return alpha_x * alpha_y <= 2e-10f; }

  KERNEL_FN float density(float3 normal) const {
    const float slopes = square(normal.x / alpha_x) + square(normal.y / alpha_y);
    const float z2 = normal.z * normal.z;
    const float area = kPi * alpha_x * alpha_y;
    if (beckmann) return z2 > 1e-12f ? expf(-slopes / z2) / (area * z2 * z2) : 0.0f;
    return 1 / (area * square(slopes + z2));
  }

  // Smith's Lambda; for Beckmann, the fit of Walter et al. 2007.
  KERNEL_FN float lambda(float3 direction) const {
    const float slope2 = (square(alpha_x * direction.x) + square(alpha_y * direction.y)) /
                         max(direction.z * direction.z, 1e-20f);
    if (!beckmann) return (sqrtf(1 + slope2) - 1) / 2;
    if (slope2 < 0.39f) return 0;
    const float a = inverse_sqrt(slope2);
    return (1 + a * (0.396f * a - 1.259f)) / (a * (3.535f + 2.181f * a));
  }

  KERNEL_FN float3 sample_visible(float3 view, float2 random) const {
    const float3 stretched = normalize({view.x * alpha_x, view.y * alpha_y, view.z});
    const float3 normal = beckmann ? unit_beckmann(stretched, random) : unit_ggx(stretched, random);
    return normalize({normal.x * alpha_x, normal.y * alpha_y, max(normal.z, 1e-7f)});
  }

 private:
  // Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023.
  static KERNEL_FN float3 unit_ggx(float3 view, float2 random) {
    return sample_cone(1 + view.z, random) + view;
  }

  // Giles, "Approximating the erfinv function", 2010: the central polynomial and the tail's.
  static KERNEL_FN float inverse_erf(float value) {
    const float x = clamp(value, -0.999999f, 0.999999f);
    const float logarithm = -logf((1 - x) * (1 + x));
    if (logarithm < 5) {
      const float w = logarithm - 2.5f;
      const float high =
          -4.39150654e-6f + w * (-3.5233877e-6f + w * (3.43273939e-7f + w * 2.81022636e-8f));
      return x *
             (1.50140941f +
              w * (0.246640727f + w * (-0.00417768164f +
                                       w * (-0.00125372503f + w * (0.00021858087f + w * high)))));
    }
    const float w = sqrtf(logarithm) - 3;
    const float high =
        -0.00367342844f + w * (0.00134934322f + w * (0.000100950558f - w * 0.000200214257f));
    return x * (2.83297682f +
                w * (1.00167406f + w * (0.00943887047f +
                                        w * (-0.0076224613f + w * (0.00573950773f + w * high)))));
  }

  // Solves for the slope along the view by Newton's method on its erf, where the CDF is concave
  // and nearly straight: Jakob, "An Improved Visible Normal Sampling Routine for the Beckmann
  // Distribution", 2014.
  static KERNEL_FN float3 unit_beckmann(float3 view, float2 random) {
    const float level = sqrtf(view.x * view.x + view.y * view.y);
    const float tangent = max(level / max(view.z, 1e-6f), 1e-4f);
    const float k = tangent * 0.56418958f;
    const float top = erff(1 / tangent);
    const float target = random.x * (1 + top + k * expf(-1 / square(tangent)));
    float x = top - (1 + top) * powf(1 - random.x, mix(0.5f, 1.0f, view.z * view.z));
    float along = inverse_erf(x);
    KERNEL_NO_UNROLL
    for (int step = 0; step < 3; ++step) {
      const float error = 1 + x + k * expf(-along * along) - target;
      x = clamp(x - error / max(1 - along * tangent, 1e-3f), (x - 1) / 2, (x + top) / 2);
      along = inverse_erf(x);
    }
    const float across = inverse_erf(2 * random.y - 1);
    const float2 turn = level > 1e-6f ? float2{view.x / level, view.y / level} : float2{1, 0};
    return {turn.y * across - turn.x * along, -turn.y * along - turn.x * across, 1};
  }
};

}  // namespace kiln::kernel
