#pragma once

#include "engine/voxels/grid.h"

namespace kiln::voxels {

// A mesh that closely bounds the grids, and has them as attributes. Throws Error past the limits.
scene::Mesh hull_of(const scene::Mesh& volume, const std::vector<Grid>& grids);

}  // namespace kiln::voxels
