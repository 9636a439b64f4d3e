#pragma once

#include "engine/voxels/grid.h"

namespace kiln::voxels {

struct Bricks {
  Array<float> words;        // A kernel::VoxelGrid.
  std::vector<Cell> filled;  // Where some value is above the clipping.
};

// The grid's transform must have an inverse. Throws Error when it spans too much.
Bricks pack_bricks(const Grid& grid, float clipping);

}  // namespace kiln::voxels
