#pragma once

// The Noise and White Noise textures.

#include "kernel/nodes/perlin.h"

namespace kiln::kernel {

struct NoiseIn {
  float3 vector;
  float w, scale, detail, roughness, lacunarity, offset, gain, distortion;
  Dimensions dimensions;
  FractalType type;
  Switch normalize;
  Switch with_color;
};

// Where in the noise the field number `seed` lies, so that fields look unrelated.
template <int N>
KERNEL_FN Coordinates<N> noise_field_offset(int32_t seed) {
  return per_axis<N>([&](int axis) {
    return 100 +
           100 * (N == 1 ? random_value(float(seed)) : random_value(float(seed), float(axis)));
  });
}

// Up to N fields distort the point, and up to three more are the channels. They take turns in one
// loop, so that the noise is compiled once.
template <int N>
KERNEL_OUTLINED_FLAT PatternOut noise_fields(Coordinates<N> p, NoiseIn in) {
  Coordinates<N> shift = {};
  float3 color = {};
  const int32_t end = in.with_color.on != 0 ? 3 : 1;
  KERNEL_NO_UNROLL
  for (int32_t channel = in.distortion != 0 ? -N : 0; channel < end; ++channel) {
    const bool distorts = channel < 0;
    const FractalType type = distorts ? FractalType::FBM : in.type;
    const Fractal fractal = {type,
                             distorts ? 0.0f : clamp(in.detail, 0.0f, 15.0f),
                             max(in.roughness, 0.0f),
                             in.lacunarity,
                             in.offset,
                             in.gain,
                             !distorts && type == FractalType::FBM && in.normalize.on != 0};
    if (channel == 0) p = p + shift;
    Coordinates<N> at = p;
    if (channel != 0) at = p + noise_field_offset<N>(N + channel - (distorts ? 0 : 1));
    const float value = fractal_noise(at, fractal);
    shift = per_axis<N>(
        [&](int axis) { return axis == N + channel ? value * in.distortion : shift.at[axis]; });
    color = {channel == 0 ? value : color.x, channel == 1 ? value : color.y, value};
  }
  return {color, color.x};
}

KERNEL_FN PatternOut noise_texture(const NoiseIn& in) {
  return in_dimensions(in.dimensions, in.vector * in.scale, in.w * in.scale,
                       [&](const auto& p) { return noise_fields(p, in); });
}

struct WhiteNoiseIn {
  float3 vector;
  float w;
  Dimensions dimensions;
};

KERNEL_FN PatternOut white_noise(const WhiteNoiseIn& in) {
  const float3 color =
      in_dimensions(in.dimensions, in.vector, in.w, [](const auto& p) { return random_color(p); });
  return {color, color.x};
}

}  // namespace kiln::kernel
