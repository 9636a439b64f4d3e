#pragma once

// Sparse Gabor noise (Lagae et al. 2009) as a phasor (Tricard et al. 2019).

#include "kernel/nodes/hash.h"

namespace kiln::kernel {

struct GaborIn {
  float3 vector;
  float scale, frequency, anisotropy, angle;
  float3 direction;
};

struct GaborOut {
  float value, phase, intensity;
};

constexpr int kGaborImpulses = 8;  // In each cell.

// The first and the second of Blender's random numbers for one property of one impulse.
template <int N>
KERNEL_FN float2 gabor_random(float3 cell, float property) {
  if constexpr (N == 2) {
    return {random_value(cell.x, cell.y, property), random_value(property, cell.x, cell.y)};
  }
  return {random_value(cell.x, cell.y, cell.z, property),
          random_value(cell.z, cell.x, property, cell.y)};
}

template <int N>
KERNEL_OUTLINED GaborOut gabor_noise(GaborIn in) {
  const float3 p = float3{in.vector.x, in.vector.y, N == 3 ? in.vector.z : 0.0f} * in.scale;
  const float3 home = floor(p);
  const float scatter = kPi * (1 - saturate(in.anisotropy));
  const float wavenumber = kTwoPi * max(in.frequency, 0.001f);
  const float azimuth = N == 2 ? in.angle - scatter / 2 : atan2f(in.direction.y, in.direction.x);
  const float inclination = N == 2 ? 0.0f : safe_acos(normalize(in.direction).z);

  float2 phasor = {};
  KERNEL_NO_UNROLL
  for (uint32_t index = 0; index < (N == 2 ? 9 : 27) * kGaborImpulses; ++index) {
    const uint32_t neighbor = index / kGaborImpulses;
    const float3 offset = {float(neighbor % 3) - 1, float(neighbor / 3 % 3) - 1,
                           N == 3 ? float(neighbor / 9 % 3) - 1 : 0.0f};
    const float3 cell = home + offset;
    const float property = 3 * float(index % kGaborImpulses);
    const float2 flat_center = gabor_random<2>(cell, property + 1);
    const float3 center = N == 2 ? float3{flat_center.x, flat_center.y, 0}
                                 : random_color(coordinates<4>(cell, property + 1));
    const float3 way = p - home - offset - center;
    const float squared = length_squared(way);
    if (squared >= 1) continue;

    const float2 turn = gabor_random<N>(cell, property) * scatter;
    const float around = azimuth + (N == 2 ? turn.x : turn.y);
    float along = way.x * cosf(around) + way.y * sinf(around);
    if (N == 3) along = along * sinf(inclination + turn.x) + way.z * cosf(inclination + turn.x);
    const float envelope = expf(-kPi * squared) * (0.5f + 0.5f * cosf(kPi * squared));
    const float weight = gabor_random<N>(cell, property + 2).x < 0.5f ? -envelope : envelope;
    phasor = phasor + float2{cosf(wavenumber * along), sinf(wavenumber * along)} * weight;
  }

  phasor = phasor * (1 / (6 * (N == 2 ? 1.0f : 0.84089642f)));  // Six standard deviations.
  return {0.5f + 0.5f * phasor.y, 0.5f + atan2f(phasor.y, phasor.x) * (1 / kTwoPi),
          sqrtf(square(phasor.x) + square(phasor.y))};
}

KERNEL_FN GaborOut gabor_2d(const GaborIn& in) { return gabor_noise<2>(in); }
KERNEL_FN GaborOut gabor_3d(const GaborIn& in) { return gabor_noise<3>(in); }

}  // namespace kiln::kernel
