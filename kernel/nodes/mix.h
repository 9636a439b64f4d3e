#pragma once

// The Mix node, and the older Mix RGB.

#include "kernel/nodes/color.h"
#include "kernel/nodes/vector_math.h"

namespace kiln::kernel {

// Exactly `a` at 0 and `b` at 1, however far apart they are.
KERNEL_FN float cross_fade(float a, float b, float t) { return a * (1 - t) + b * t; }
KERNEL_FN float3 cross_fade(float3 a, float3 b, float3 t) { return a * (splat(1) - t) + b * t; }

template <typename T>
struct MixIn {
  T factor, a, b;
  Switch clamp_factor;
};

KERNEL_FN ValueOut mix_values(const MixIn<float>& in) {
  return {cross_fade(in.a, in.b, in.clamp_factor.on != 0 ? saturate(in.factor) : in.factor)};
}

KERNEL_FN VectorOut mix_vectors(const MixIn<float3>& in) {
  return {cross_fade(in.a, in.b, in.clamp_factor.on != 0 ? saturate(in.factor) : in.factor)};
}

NODE_MENU(BlendType, MIX, MULTIPLY, ADD, SUBTRACT, HUE, SATURATION, COLOR, VALUE, DARKEN, LIGHTEN,
          SCREEN, OVERLAY, SOFT_LIGHT, LINEAR_LIGHT, DIFFERENCE, EXCLUSION, DIVIDE, DODGE, BURN);

KERNEL_FN float blend_channel(BlendType type, float a, float b, float t) {
  const float screen = a + b - a * b;
  switch (type) {
    case BlendType::DARKEN: return mix(a, min(a, b), t);
    case BlendType::LIGHTEN: return mix(a, max(a, b), t);
    case BlendType::SCREEN: return mix(a, screen, t);
    case BlendType::OVERLAY: return mix(a, a < 0.5f ? 2 * a * b : 2 * screen - 1, t);
    case BlendType::SOFT_LIGHT: return mix(a, mix(a * b, screen, a), t);
    case BlendType::LINEAR_LIGHT: return a + (2 * b - 1) * t;
    case BlendType::DIFFERENCE: return mix(a, fabsf(a - b), t);
    case BlendType::EXCLUSION: return max(mix(a, screen - a * b, t), 0.0f);
    case BlendType::DIVIDE: return b != 0 ? cross_fade(a, a / b, t) : a;
    case BlendType::DODGE: return a == 0 ? 0.0f : b * t < 1 ? min(a / (1 - b * t), 1.0f) : 1.0f;
    default: {
      const float burn = cross_fade(1, b, t);
      return burn > 0 ? saturate(1 - (1 - a) / burn) : 0.0f;
    }
  }
}

// Takes part of the hue, saturation and value from `b`. A grey has no hue to give or to saturate.
KERNEL_FN float3 blend_hsv(BlendType type, float3 a, float3 b, float t) {
  float3 hsv = rgb_to_hsv(a);
  const float3 other = rgb_to_hsv(b);
  const bool takes_hue = type == BlendType::HUE || type == BlendType::COLOR;
  if (takes_hue ? other.y == 0 : type == BlendType::SATURATION && hsv.y == 0) return a;
  if (takes_hue) hsv.x = other.x;
  if (type == BlendType::COLOR) hsv.y = other.y;
  if (type == BlendType::SATURATION) hsv.y = mix(hsv.y, other.y, t);
  if (type == BlendType::VALUE) hsv.z = mix(hsv.z, other.z, t);
  return cross_fade(a, hsv_to_rgb(hsv), splat(takes_hue ? t : 1.0f));
}

KERNEL_FN float3 blend(BlendType type, float3 a, float3 b, float t) {
  if (type == BlendType::MIX) return cross_fade(a, b, splat(t));
  if (type == BlendType::MULTIPLY) return a * cross_fade(splat(1), b, splat(t));
  if (type <= BlendType::SUBTRACT) return a + b * (type == BlendType::ADD ? t : -t);
  if (type <= BlendType::VALUE) return blend_hsv(type, a, b, t);
  return componentwise(a, b, splat(t), [&](float x, float y, float share) {
    return blend_channel(type, x, y, share);
  });
}

struct MixColorsIn {
  float factor;
  float3 a, b;
  BlendType type;
  Switch clamp_factor, clamp_result;
};

KERNEL_FN ColorOut mix_colors(const MixColorsIn& in) {
  const float3 color =
      blend(in.type, in.a, in.b, in.clamp_factor.on != 0 ? saturate(in.factor) : in.factor);
  return {in.clamp_result.on != 0 ? saturate(color) : color};
}

}  // namespace kiln::kernel
