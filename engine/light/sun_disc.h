#pragma once

#include <cstdint>
#include <span>

#include "kernel/data/lights.h"

namespace kiln::light {

// A Sky texture's sun is smaller than the cells of the world's map, so it is sampled on its own.
struct SeparatedSun {
  kernel::WorldSun sun = {};
  float mean_radiance = 0;  // What the map has lost, as a mean over the sphere.
};

// Takes the sun at `direction`, of angular `radius`, out of the RGBA cells of a world's map.
// A sun that the map resolves stays in it.
SeparatedSun separate_sun(std::span<float> pixels, uint32_t width, uint32_t height,
                          kernel::float3 direction, float radius);

}  // namespace kiln::light
