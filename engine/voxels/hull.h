#pragma once

#include <optional>

#include "engine/voxels/grid.h"

namespace kiln::voxels {

// Gives the volume its step, and a hull that closely bounds the grids wherever `velocities` and
// cubic interpolation take their values. Throws Error past the limits.
geometry::Volume with_grids(geometry::Volume volume, const std::vector<Grid>& grids,
                            const std::optional<Grid>& velocities = {}, bool is_cubic = false);

}  // namespace kiln::voxels
