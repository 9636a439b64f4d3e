#pragma once

// Gradient noise (Perlin, "Improving Noise", 2002) with Blender's gradients, and its fractals
// (Musgrave, in "Texturing and Modeling").

#include "kernel/nodes/perlin_cube.h"

namespace kiln::kernel {

KERNEL_FN float smootherstep(float t) { return t * t * t * (t * (t * 6 - 15) + 10); }

// The slope that `hash` picks at a lattice corner, times the way `d` from that corner.
template <int N>
KERNEL_FN float corner_ramp(uint32_t hash, const Coordinates<N>& d) {
  const auto signed_by = [&](int bit, float value) {
    return as_float(as_uint(value) ^ (hash << (31 - bit) & 0x80000000U));
  };
  const float x = d.at[0], y = d.at[1 % N], z = d.at[2 % N], w = d.at[3 % N];
  if constexpr (N == 1) return signed_by(3, float(1 + (hash & 7)) * x);
  if constexpr (N == 2) {
    const bool swap = (hash & 4) != 0;
    return signed_by(0, swap ? y : x) + signed_by(1, 2 * (swap ? x : y));
  }
  const uint32_t left_out = hash & 24;
  return signed_by(0, left_out == 24 ? y : x) + signed_by(1, left_out >= 16 ? z : y) +
         signed_by(2, left_out >= 8 ? w : z);
}

// Blends the corners of a cell along its first `kAxes` axes.
template <int kAxes, int N>
KERNEL_FN float blend_corners(WordArray<uint32_t(N)> corner, Coordinates<N> way,
                              const Coordinates<N>& fade) {
  if constexpr (kAxes == 0) {
    return corner_ramp(lookup3(corner), way);
  } else if constexpr (kAxes == 4) {
    float total = 0;  // Sixteen corners at once would set the whole interpreter's register count.
    KERNEL_NO_UNROLL
    for (int side = 0; side < 2; ++side, ++corner.at[3], way.at[3] -= 1) {
      total += blend_corners<3>(corner, way, fade) * (side == 0 ? 1 - fade.at[3] : fade.at[3]);
    }
    return total;
  } else {
    const float near = blend_corners<kAxes - 1>(corner, way, fade);
    ++corner.at[kAxes - 1];
    way.at[kAxes - 1] -= 1;
    return mix(near, blend_corners<kAxes - 1>(corner, way, fade), fade.at[kAxes - 1]);
  }
}

// Blender repeats the noise before floats get too coarse, and keeps huge numbers off the lattice,
// where the noise is 0.
KERNEL_FN float within_noise_period(float x) {
  constexpr float kPeriod = 1e5f;
  const float rest = multiply_add(-kPeriod, truncf(exact_divide(x, kPeriod)), x);
  return clamp(rest, -kPeriod, kPeriod) + (fabsf(x) >= 1e6f ? 0.5f : 0.0f);
}

// From about -1 to 1.
template <int N>
KERNEL_FN float perlin(Coordinates<N> p) {
  if (!(dot(p, p) < 1e10f)) {
    p = per_axis<N>([&](int axis) { return within_noise_period(p.at[axis]); });
  }
  const Coordinates<N> cell = floor(p);
  const Coordinates<N> way = p - cell;
  WordArray<N> corner;
  KERNEL_UNROLL
  for (int axis = 0; axis < N; ++axis) corner.at[axis] = uint32_t(int32_t(cell.at[axis]));
  const auto fade = per_axis<N>([&](int axis) { return smootherstep(way.at[axis]); });
  constexpr float kScale = N == 1 ? 0.25f : N == 2 ? 0.6616f : N == 3 ? 0.982f : 0.8344f;
  if constexpr (N == 3)
    return kScale * blend_cube(corner, vector_part(way), vector_part(fade));
  else
    return kScale * blend_corners<N>(corner, way, fade);
}

NODE_MENU(FractalType, FBM, MULTIFRACTAL, RIDGED_MULTIFRACTAL, HYBRID_MULTIFRACTAL, HETERO_TERRAIN);

struct Fractal {
  FractalType type;
  float detail, roughness, lacunarity, offset, gain;
  bool normalize;  // FBM only.
};

// A fractional detail blends the results without and with the last octave.
template <int N>
KERNEL_FN float fractal_noise(const Coordinates<N>& p, const Fractal& fractal) {
  const FractalType type = fractal.type;
  const float part = type == FractalType::RIDGED_MULTIFRACTAL ? 0.0f : fract(fractal.detail);
  const int32_t octaves = int32_t(clamp(fractal.detail, 0.0f, 31.0f)) + (part > 0 ? 2 : 1);
  float value = type == FractalType::MULTIFRACTAL ? 1.0f : 0.0f;
  float carry = type == FractalType::FBM ? 0.0f : 1.0f;  // What an octave hands to the next.
  float amplitude = 1, frequency = 1, result = 0;
  KERNEL_NO_UNROLL
  for (int32_t left = octaves; left > 0; --left) {
    const float noise = perlin(p * frequency);
    const float raised = (noise + fractal.offset) * amplitude;
    if (type == FractalType::FBM) {
      value += noise * amplitude;
      carry += amplitude;
    } else if (type == FractalType::MULTIFRACTAL) {
      value *= 1 + noise * amplitude;
    } else if (type == FractalType::RIDGED_MULTIFRACTAL) {
      const float ridge = square(fractal.offset - fabsf(noise)) * carry;
      value += ridge * amplitude;
      carry = saturate(ridge * fractal.gain);
    } else if (type == FractalType::HYBRID_MULTIFRACTAL) {
      const float added = carry > 0.001f ? min(carry, 1.0f) * raised : 0.0f;
      value += added;
      carry = added * fractal.gain;
    } else {
      value += raised * carry;
      carry = value;
    }
    const float so_far = fractal.normalize ? 0.5f * value / carry + 0.5f : value;
    result = left == 1 && part > 0 ? mix(result, so_far, part) : so_far;
    amplitude *= fractal.roughness;
    frequency *= fractal.lacunarity;
  }
  return result;
}

}  // namespace kiln::kernel
