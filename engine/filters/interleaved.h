#pragma once

// Reads and corrects pictures as the film delivers them, in RGB or RGBA.

#include <span>

#include "engine/filters/pyramid.h"
#include "kernel/base/vector.h"

namespace kiln::filters {

using Colors = Image<kernel::float3>;
using Values = Image<float>;

// Colours are compared by their ratios. Far below this brightness, they are compared as they are.
constexpr float kDark = 0.02f;

inline float lifted(float light) { return std::max(light, 0.0f) + kDark; }

inline float energy_of(kernel::float3 change) { return average(change * change); }

// Black in place of a value that is not finite.
inline kernel::float3 pixel_of(std::span<const float> pixels, Size size, int x, int y) {
  const size_t channels = pixels.size() / size.width / size.height;
  const float* rgb = &pixels[(size_t(y) * size.width + x) * channels];
  return std::isfinite(rgb[0] + rgb[1] + rgb[2]) ? kernel::float3{rgb[0], rgb[1], rgb[2]}
                                                 : kernel::float3{};
}

// What the denoiser took away from a pixel, as a share of what it left.
inline kernel::float3 removed_from(std::span<const float> noisy, std::span<const float> denoised,
                                   Size size, int x, int y) {
  const kernel::float3 left = pixel_of(denoised, size, x, y);
  return (pixel_of(noisy, size, x, y) - left) / each(left, lifted);
}

// Raises each lifted colour by the share `gain(x, y)`. Alpha and bad values stay as they are.
void brighten(std::span<float> pixels, Size size, const auto& gain) {
  const size_t width = size.width, channels = pixels.size() / width / size.height;
  parallel_for_each(size.height, kRowsAtOnce, [&](size_t y) {
    for (size_t x = 0; x < width; ++x) {
      const kernel::float3 share = gain(int(x), int(y));
      for (int channel = 0; channel < 3; ++channel) {
        float& value = pixels[(y * width + x) * channels + channel];
        if (std::isfinite(value))
          value = std::max(value + lifted(value) * component(share, channel), std::min(value, 0.f));
      }
    }
  });
}

}  // namespace kiln::filters
