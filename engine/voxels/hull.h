#pragma once

#include "engine/voxels/grid.h"

namespace kiln::voxels {

// Gives the volume its step, and a hull that closely bounds the grids. Throws Error past the
// limits.
geometry::Volume with_grids(geometry::Volume volume, const std::vector<Grid>& grids);

}  // namespace kiln::voxels
