#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernel/base/vector.h"

namespace kiln::light {

// The arrays of a kernel::WorldMap.
struct WorldDistribution {
  uint32_t width = 0;  // 0 for a black world.
  uint32_t height = 0;
  std::vector<float> row_cdf;
  std::vector<float> column_cdf;
  float mean_radiance = 0;
  float mean_weight = 0;
};

// From the world's mean radiance in each equirectangular cell, as RGBA.
WorldDistribution build_world_distribution(std::span<const float> pixels, uint32_t width,
                                           uint32_t height);

}  // namespace kiln::light
