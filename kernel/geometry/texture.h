#pragma once

// Filtering is done here, not by texture units, so that both devices give the same picture.

#include "kernel/data/material.h"

namespace kiln::kernel {

enum class Wrap : uint32_t { Repeat, Extend, Clip, Mirror };
enum class TextureFilter : uint32_t { Closest, Linear, Cubic };

// Negative outside a clipped image. `index` is at most two texels outside the image.
KERNEL_FN int32_t wrap_texel(int32_t index, int32_t size, Wrap wrap) {
  if (index >= 0 && index < size) return index;
  if (wrap == Wrap::Clip) return -1;
  if (wrap == Wrap::Repeat) index += index < 0 ? size : -size;
  if (wrap == Wrap::Mirror) index = index < 0 ? -1 - index : 2 * size - 1 - index;
  return clamp(index, 0, size - 1);
}

KERNEL_FN float wrap_coordinate(float value, Wrap wrap) {
  if (wrap == Wrap::Repeat) value = fract(value);
  if (wrap == Wrap::Mirror) value = 1 - fabsf(2 * fract(value / 2) - 1);
  return clamp(value, -1.0f, 2.0f);
}

KERNEL_FN float read_grey(const Image& image, uint64_t index) {
  const auto* words = static_cast<const uint32_t*>(image.texels);
  if (image.format == TexelFormat::GreyFloat) return bit_cast<float>(load(words + index));
  const uint64_t byte = image.format == TexelFormat::Grey8 ? index : 2 * index;
  const uint32_t bits = load(words + byte / 4) >> uint32_t(byte % 4 * 8);
  if (image.format == TexelFormat::Grey8) return float(bits & 255) * (1 / 255.0f);
  return image.format == TexelFormat::Grey16 ? float(bits & 65535) * (1 / 65535.0f)
                                             : half_to_float(uint16_t(bits));
}

KERNEL_FN float4 read_texel(const Image& image, int32_t x, int32_t y) {
  if (x < 0 || y < 0) return {};
  const uint64_t index = uint64_t(y) * image.width + x;
  if (image.format == TexelFormat::Rgba8) {
    const uint32_t bytes = load(static_cast<const uint32_t*>(image.texels) + index);
    return float4{float(bytes & 255), float(bytes >> 8 & 255), float(bytes >> 16 & 255),
                  float(bytes >> 24)} *
           (1 / 255.0f);
  }
  if (image.format >= TexelFormat::Grey8) {
    const float grey = read_grey(image, index);
    return {grey, grey, grey, 1};
  }
  if (image.format == TexelFormat::RgbaFloat) {
    return load(static_cast<const float4*>(image.texels) + index);
  }
  const uint64_t bits = load(static_cast<const uint64_t*>(image.texels) + index);
  const uint16_t r = bits, g = bits >> 16, b = bits >> 32, a = bits >> 48;
  if (image.format == TexelFormat::RgbaHalf) {
    return {half_to_float(r), half_to_float(g), half_to_float(b), half_to_float(a)};
  }
  return float4{float(r), float(g), float(b), float(a)} * (1 / 65535.0f);
}

// The cubic B-spline at a distance in texels.
KERNEL_FN float b_spline(float distance) {
  const float d = fabsf(distance);
  return d < 1 ? 2 / 3.0f - d * d * (1 - d / 2) : square(2 - d) * (2 - d) * (1 / 6.0f);
}

// In the image's stored encoding.
KERNEL_FN float4 sample_image(const Image& image, float2 uv, TextureFilter filter, Wrap wrap) {
  if (image.format == TexelFormat::Missing) return {1, 0, 1, 1};
  const auto width = int32_t(image.width);
  const auto height = int32_t(image.height);
  const float shift = filter == TextureFilter::Closest ? 0.0f : 0.5f;
  const float x = wrap_coordinate(uv.x, wrap) * float(width) - shift;
  const float y = wrap_coordinate(uv.y, wrap) * float(height) - shift;
  const auto left = int32_t(floorf(x));
  const auto bottom = int32_t(floorf(y));

  if (filter == TextureFilter::Cubic) {
    float4 total = {};
    KERNEL_NO_UNROLL
    for (int32_t tap = 0; tap < 16; ++tap) {
      const int32_t i = left + tap % 4 - 1;
      const int32_t j = bottom + tap / 4 - 1;
      const float4 texel =
          read_texel(image, wrap_texel(i, width, wrap), wrap_texel(j, height, wrap));
      total = total + texel * (b_spline(x - float(i)) * b_spline(y - float(j)));
    }
    return total;
  }
  const int32_t step = filter == TextureFilter::Linear ? 1 : 0;
  const int32_t x0 = wrap_texel(left, width, wrap), x1 = wrap_texel(left + step, width, wrap);
  const int32_t y0 = wrap_texel(bottom, height, wrap), y1 = wrap_texel(bottom + step, height, wrap);
  return mix(mix(read_texel(image, x0, y0), read_texel(image, x1, y0), fract(x)),
             mix(read_texel(image, x0, y1), read_texel(image, x1, y1), fract(x)), fract(y));
}

KERNEL_FN float2 direction_to_equirectangular(float3 direction) {
  const float level = sqrtf(direction.x * direction.x + direction.y * direction.y);
  return {0.5f - atan2f(direction.y, direction.x) * (1 / kTwoPi),
          0.5f + atan2f(direction.z, level) * kInversePi};
}

KERNEL_FN float3 equirectangular_to_direction(float2 uv) {
  const float longitude = (0.5f - uv.x) * kTwoPi;
  const float latitude = (uv.y - 0.5f) * kPi;
  return {cosf(latitude) * cosf(longitude), cosf(latitude) * sinf(longitude), sinf(latitude)};
}

}  // namespace kiln::kernel
