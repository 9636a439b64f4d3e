#pragma once

#include "kernel/base/vector.h"

namespace kiln::kernel {

KERNEL_FN float dielectric_fresnel(float cosine, float ior) {
  const float c = fabsf(cosine);
  const float squared = ior * ior - 1 + c * c;
  if (squared <= 0) return 1;
  const float g = sqrtf(squared);
  return (square((c - g) / (c + g)) + square((ior * ior * c - g) / (ior * ior * c + g))) / 2;
}

KERNEL_FN float ior_to_f0(float ior) { return square((ior - 1) / (ior + 1)); }

KERNEL_FN float f0_to_ior(float f0) {
  const float root = sqrtf(clamp(f0, 0.0f, 0.99f));
  return (1 + root) / (1 - root);
}

// Where a reflectance lies between that at normal incidence and 1. Tinted dielectrics follow the
// true curve in this measure.
KERNEL_FN float towards_grazing(float reflectance, float ior) {
  const float f0 = ior_to_f0(ior);
  return saturate((reflectance - f0) / (1 - f0));
}

KERNEL_FN float3 tinted_dielectric_fresnel(float cosine, float ior, float3 f0) {
  const float plain = dielectric_fresnel(cosine, ior);
  return plain < 1 ? mix(f0, splat(1), towards_grazing(plain, ior)) : splat(1);
}

// `away` and `normal` are on the side that the light leaves.
KERNEL_FN float3 refract(float3 away, float3 normal, float ior) {
  const float ratio = 1 / ior;
  const float cosine = dot(normal, away);
  const float cos_beyond = safe_sqrt(1 - ratio * ratio * (1 - cosine * cosine));
  return normal * (ratio * cosine - cos_beyond) - away * ratio;
}

// Fits from Kulla and Conty, "Revisiting Physically Based Shading at Imageworks", 2017.
KERNEL_FN float mean_dielectric_fresnel(float ior) {
  if (ior < 1) return 0.997118f + ior * (0.1014f - ior * (0.965241f + ior * 0.130607f));
  return (ior - 1) / (4.08567f + 1.00071f * ior);
}

// Kutz et al., "Novel aspects of the Adobe Standard Material", 2021: Schlick's curve with a dip
// that multiplies it by `tint` at a cosine of 1/7.
KERNEL_FN float3 f82_coefficient(float3 f0, float3 tint) {
  constexpr float kBase = 6 / 7.0f;
  constexpr float kFifthPower = kBase * kBase * kBase * kBase * kBase;
  return mix(f0, splat(1), kFifthPower) * (splat(1) - tint) * (7 / (kFifthPower * kBase));
}

// The coefficient whose curve has the value `f82` there.
KERNEL_FN float3 f82_through(float3 f0, float3 f82) {
  return f82_coefficient(f0, {}) - f82 * f82_coefficient(splat(1), {});
}

KERNEL_FN float3 metal_fresnel(float cosine, float3 f0, float3 coefficient) {
  const float s = saturate(1 - cosine);
  const float fifth = square(square(s)) * s;
  return saturate(mix(f0, splat(1), fifth) - coefficient * (cosine * fifth * s));
}

KERNEL_FN float3 mean_metal_fresnel(float3 f0, float3 coefficient) {
  return mix(f0, splat(1), 1 / 21.0f) - coefficient * (1 / 126.0f);
}

}  // namespace kiln::kernel
