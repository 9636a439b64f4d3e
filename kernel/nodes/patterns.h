#pragma once

// The regular textures: Wave, Gradient, Checker, Brick and Magic.

#include "kernel/nodes/perlin.h"

namespace kiln::kernel {

// Cycles moves points off whole coordinates, where faces tend to lie and a pattern would flicker.
KERNEL_FN float3 off_the_grid(float3 p) { return (p + splat(0.000001f)) * 0.999999f; }

NODE_MENU(WaveType, BANDS, RINGS);
NODE_MENU(BandsDirection, X, Y, Z, DIAGONAL);
NODE_MENU(RingsDirection, X, Y, Z, SPHERICAL);
NODE_MENU(WaveProfile, SIN, SAW, TRI);

struct WaveIn {
  float3 vector;
  float scale, distortion, detail, detail_scale, detail_roughness, phase;
  WaveType type;
  BandsDirection bands;
  RingsDirection rings;
  WaveProfile profile;
};

KERNEL_FN PatternOut wave_texture(const WaveIn& in) {
  const float3 p = off_the_grid(in.vector * in.scale);
  const float3 from_axis = {in.rings == RingsDirection::X ? 0.0f : p.x,
                            in.rings == RingsDirection::Y ? 0.0f : p.y,
                            in.rings == RingsDirection::Z ? 0.0f : p.z};
  const float along =
      in.bands == BandsDirection::DIAGONAL ? sum(p) / 2 : component(p, int(in.bands));
  float angle = 20 * (in.type == WaveType::BANDS ? along : length(from_axis)) + in.phase;
  if (in.distortion != 0) {
    const Fractal fractal = {FractalType::FBM, in.detail, in.detail_roughness, 2, 0, 0, true};
    angle +=
        in.distortion * (2 * fractal_noise(coordinates<3>(p * in.detail_scale, 0), fractal) - 1);
  }
  const float saw = fract(angle * (1 / kTwoPi));
  const float value = in.profile == WaveProfile::SIN   ? 0.5f - 0.5f * cosf(saw * kTwoPi)
                      : in.profile == WaveProfile::SAW ? saw
                                                       : 1 - fabsf(2 * saw - 1);
  return {splat(value), value};
}

NODE_MENU(GradientType, LINEAR, QUADRATIC, EASING, DIAGONAL, SPHERICAL, QUADRATIC_SPHERE, RADIAL);

struct GradientIn {
  float3 vector;
  GradientType type;
};

KERNEL_FN float gradient(float3 p, GradientType type) {
  const float in_sphere = max(0.999999f - length(p), 0.0f);
  switch (type) {
    case GradientType::LINEAR: return saturate(p.x);
    case GradientType::QUADRATIC: return square(saturate(p.x));
    case GradientType::EASING: return smoothstep(p.x);
    case GradientType::DIAGONAL: return saturate((p.x + p.y) / 2);
    case GradientType::SPHERICAL: return in_sphere;
    case GradientType::QUADRATIC_SPHERE: return square(in_sphere);
    default: return saturate(0.5f + atan2f(p.y, p.x) * (1 / kTwoPi));
  }
}

KERNEL_FN PatternOut gradient_texture(const GradientIn& in) {
  const float value = gradient(in.vector, in.type);
  return {splat(value), value};
}

struct CheckerIn {
  float3 vector, odd, even;
  float scale;
};

KERNEL_FN PatternOut checker_texture(const CheckerIn& in) {
  const float3 cell = floor(off_the_grid(in.vector * in.scale));
  const bool odd =
      ((lattice_index(cell.x) ^ lattice_index(cell.y) ^ lattice_index(cell.z)) & 1) != 0;
  return {odd ? in.odd : in.even, odd ? 1.0f : 0.0f};
}

struct BrickIn {
  float3 vector, first_color, second_color, mortar_color;
  float scale, mortar_size, mortar_smooth, bias, width, height;
  float offset, offset_period, squash, squash_period;
};

KERNEL_FN float brick_shade(float row, float column) {
  uint32_t n =
      ((lattice_index(row) << 16) + (lattice_index(column) & 0xFFFFU) + 1013) & 0x7FFFFFFFU;
  n ^= n >> 13;
  return float((n * (n * n * 60493 + 19990303) + 1376312589) & 0x7FFFFFFFU) * 0x1p-31f;
}

KERNEL_FN PatternOut brick_texture(const BrickIn& in) {
  const float3 p = in.vector * in.scale;
  const float row = floorf(exact_divide(p.y, in.height));
  const auto row_is_every = [&](float period) {
    return in.offset_period != 0 && in.squash_period != 0 && row == period * rintf(row / period);
  };
  const float width = row_is_every(in.squash_period) ? in.width * in.squash : in.width;
  const float along = row_is_every(in.offset_period) ? p.x + width * in.offset : p.x;
  const float column = floorf(exact_divide(along, width));

  const float x = along - column * width, y = p.y - row * in.height;
  const float inside = min(min(x, width - x), min(y, in.height - y));
  float mortar = inside < in.mortar_size ? 1.0f : 0.0f;
  if (mortar != 0 && in.mortar_smooth != 0) {
    mortar = smoothstep((1 - inside / in.mortar_size) / in.mortar_smooth);
  }
  const float shade = saturate(brick_shade(row, column) + in.bias);
  return {mix(mix(in.first_color, in.second_color, shade), in.mortar_color, mortar), mortar};
}

struct MagicIn {
  float3 vector;
  float scale, distortion, depth;
};

// Each level of depth replaces one channel by a wave along a diagonal of all three.
KERNEL_FN PatternOut magic_texture(const MagicIn& in) {
  const auto in_first_turn = [](float angle) {
    return angle - kTwoPi * rintf(angle * (1 / kTwoPi));
  };
  const float3 p = in.vector * in.scale;
  const float gain = in.distortion;
  float x = sinf(in_first_turn(5 * (p.x + p.y + p.z)));
  float y = cosf(in_first_turn(5 * (p.x - p.y + p.z)));
  float z = -cosf(in_first_turn(5 * (p.x + p.y - p.z)));
  if (in.depth > 0) {
    x *= gain;
    z *= gain;
    y = -gain * cosf(x - y * gain + z);
  }
  if (in.depth > 1) x = gain * cosf(x - y - z);
  if (in.depth > 2) z = -gain * sinf(x + y + z);
  if (in.depth > 3) x = -gain * cosf(x - y + z);
  if (in.depth > 4) y = gain * sinf(x - y - z);
  if (in.depth > 5) y = -gain * cosf(x - y - z);
  if (in.depth > 6) x = gain * cosf(x + y + z);
  if (in.depth > 7) z = gain * sinf(x + y - z);
  if (in.depth > 8) x = -gain * cosf(x + y - z);
  if (in.depth > 9) y = -gain * sinf(x - y + z);
  const float3 color = splat(0.5f) - float3{x, y, z} / (gain != 0 ? 2 * gain : 1.0f);
  return {color, average(color)};
}

}  // namespace kiln::kernel
