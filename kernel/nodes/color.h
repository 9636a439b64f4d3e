#pragma once

// Nodes that adjust a colour, or take it apart by hue.

#include "kernel/nodes/node.h"

namespace kiln::kernel {

// From 0 to 1; 0 for a grey.
KERNEL_FN float hue_of(float3 color) {
  const float top = largest(color);
  const float chroma = top - smallest(color);
  if (chroma == 0) return 0;
  const float sixths = color.x == top   ? (color.y - color.z) / chroma
                       : color.y == top ? 2 + (color.z - color.x) / chroma
                                        : 4 + (color.x - color.y) / chroma;
  return sixths * (1 / 6.0f) + (sixths < 0 ? 1.0f : 0.0f);
}

// Fully saturated, for a hue from 0 to 1; red outside.
KERNEL_FN float3 color_of_hue(float hue) {
  const float sixths = 6 * hue;
  return saturate({fabsf(sixths - 3) - 1, 2 - fabsf(sixths - 2), 2 - fabsf(sixths - 4)});
}

KERNEL_FN float3 rgb_to_hsv(float3 color) {
  const float value = largest(color);
  return {value != 0 ? hue_of(color) : 0.0f, safe_divide(value - smallest(color), value), value};
}

// Outside 0 to 1, Cycles repeats the hues from magenta to red.
KERNEL_FN float3 hsv_to_rgb(float3 hsv) {
  const float3 pure =
      hsv.x >= 0 && hsv.x <= 1 ? color_of_hue(hsv.x) : float3{1, 0, 1 - fract(6 * hsv.x)};
  return mix(splat(1), pure, hsv.y) * hsv.z;
}

KERNEL_FN float3 rgb_to_hsl(float3 color) {
  const float top = largest(color), bottom = smallest(color);
  const float lightness = min((top + bottom) / 2, 1.0f);
  const float room = lightness > 0.5f ? 2 - top - bottom : top + bottom;
  return {hue_of(color), top != bottom ? (top - bottom) / room : 0.0f, lightness};
}

KERNEL_FN float3 hsl_to_rgb(float3 hsl) {
  const float chroma = (1 - fabsf(2 * hsl.z - 1)) * hsl.y;
  return (color_of_hue(hsl.x) - splat(0.5f)) * chroma + splat(hsl.z);
}

// Red, green and blue are joined and split by the compiler.
NODE_MENU(ColorModel, HSV, HSL);

struct ColorChannels {
  float first, second, third;
};
struct CombineColorIn {
  float first, second, third;
  ColorModel model;
};
struct SeparateColorIn {
  float3 color;
  ColorModel model;
};

KERNEL_FN ColorOut combine_color(const CombineColorIn& in) {
  const float3 channels = {in.first, in.second, in.third};
  return {in.model == ColorModel::HSV ? hsv_to_rgb(channels) : hsl_to_rgb(channels)};
}

KERNEL_FN ColorChannels separate_color(const SeparateColorIn& in) {
  const float3 channels = in.model == ColorModel::HSV ? rgb_to_hsv(in.color) : rgb_to_hsl(in.color);
  return {channels.x, channels.y, channels.z};
}

struct HueSaturationIn {
  float3 color;
  float hue, saturation, value, factor;
  Switch keeps_sign;  // A hue below 0 does not wrap around.
};

KERNEL_FN ColorOut hue_saturation(const HueSaturationIn& in) {
  const float3 hsv = rgb_to_hsv(in.color);
  const float hue = hsv.x + in.hue + 0.5f;
  const float3 changed = hsv_to_rgb({hue - (in.keeps_sign.on != 0 ? truncf(hue) : floorf(hue)),
                                     saturate(hsv.y * in.saturation), hsv.z * in.value});
  return {non_negative(mix(in.color, changed, in.factor))};
}

struct BrightnessContrastIn {
  float3 color;
  float brightness, contrast;
};

KERNEL_FN ColorOut brightness_contrast(const BrightnessContrastIn& in) {
  return {non_negative(in.color * (1 + in.contrast) + splat(in.brightness - in.contrast / 2))};
}

struct AdjustColorIn {
  float3 color;
  float amount;
};

KERNEL_FN ColorOut apply_gamma(const AdjustColorIn& in) {
  const auto raise = [&](float value) { return value > 0 ? powf(value, in.amount) : value; };
  if (in.amount == 0) return {splat(1)};
  return {{raise(in.color.x), raise(in.color.y), raise(in.color.z)}};
}

KERNEL_FN ColorOut invert_color(const AdjustColorIn& in) {
  return {mix(in.color, splat(1) - in.color, in.amount)};
}

}  // namespace kiln::kernel
