#include "engine/light/sun_disc.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernel/geometry/texture.h"

namespace kiln::light {

SeparatedSun separate_sun(std::span<float> pixels, uint32_t width, uint32_t height,
                          kernel::float3 direction, float radius) {
  const float cell_angle = kernel::kPi / float(height);
  // The cone has a margin, so that it holds the whole disc.
  const float cone_height = 2 * kernel::square(std::sin(1.005f * radius / 2));
  if (radius > 16 * cell_angle) return {{direction, cone_height, 0}};

  // Cells that the disc may touch are capped at the brightest of the ring around them.
  const float reach = radius + cell_angle;
  const float sun_latitude = std::asin(std::clamp(direction.z, -1.0f, 1.0f));
  const float touching = std::cos(reach);
  const float nearby = std::cos(reach + 2 * cell_angle);
  std::vector<std::pair<float*, double>> touched;  // With their shares of the sphere.
  float cap = 0;
  double total = 0;
  for (uint32_t y = 0; y < height; ++y) {
    const float v = (float(y) + 0.5f) / float(height);
    const double share = std::sin(kernel::kPi * v) * kernel::kPi / (2.0 * width * height);
    const bool row_is_near =
        std::abs((v - 0.5f) * kernel::kPi - sun_latitude) < reach + 2 * cell_angle;
    for (uint32_t x = 0; x < width; ++x) {
      float* pixel = &pixels[(size_t{y} * width + x) * 4];
      total += share * average(abs(kernel::float3{pixel[0], pixel[1], pixel[2]}));
      if (!row_is_near) continue;
      const float cosine = dot(
          direction, kernel::equirectangular_to_direction({(float(x) + 0.5f) / float(width), v}));
      if (cosine >= touching) {
        touched.emplace_back(pixel, share);
      } else if (cosine >= nearby) {
        cap = std::max({cap, pixel[0], pixel[1], pixel[2]});
      }
    }
  }

  constexpr float kLeftInMap = 1e-4f;  // A map that is all black would turn sampling off.
  double removed = 0;
  for (const auto& [pixel, share] : touched) {
    for (float& value : std::span(pixel, 3)) {
      const float excess = std::max(value - cap, 0.0f) * (1 - kLeftInMap);
      value -= excess;
      removed += share * excess / 3;
    }
  }
  // A tiny sun may lie between all probes.
  const float share =
      radius < cell_angle / 2 ? 0.7f : std::min(float(removed / std::max(total, 1e-30)), 0.9f);
  return {{direction, cone_height, share}, float(removed)};
}

}  // namespace kiln::light
