#pragma once

#include "kernel/base/transform.h"

namespace kiln::kernel {

constexpr uint32_t kBrickSize = 8;
// A brick repeats its neighbours' nearest voxels, so that a sample reads one brick alone.
constexpr uint32_t kBrickSide = kBrickSize + 1;
constexpr uint32_t kBrickVoxels = kBrickSide * kBrickSide * kBrickSide;

// The start of a sparse grid. A word for each cell follows, which is its brick's number or kNone,
// and then the bricks. X runs fastest in both.
struct alignas(16) VoxelGrid {
  Transform to_voxels;  // From the object's space. Voxels have their centres at whole numbers.
  uint3 cells;
  uint32_t first_value;  // In words, from the start.
  float3 background;     // The value outside the bricks.
};

}  // namespace kiln::kernel
