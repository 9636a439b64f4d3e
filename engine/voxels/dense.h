#pragma once

#include "engine/voxels/grid.h"

namespace kiln::voxels {

// The cubes of a host's grid that are not empty. As in Cycles, values up to `clipping` become 0.
Grid sparse_grid(const scene::Grid& dense, float clipping);

}  // namespace kiln::voxels
