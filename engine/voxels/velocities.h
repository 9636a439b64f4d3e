#pragma once

#include <optional>
#include <set>

#include "engine/voxels/grid.h"

namespace kiln::voxels {

// The names of the grids that may hold a velocity of this name: as vectors, or one for each axis.
std::set<std::string> velocity_names(const std::string& name);

std::optional<Grid> velocities_among(const std::vector<Grid>& grids, const std::string& name);

// The largest of its components.
float top_speed(const Grid& velocities);

}  // namespace kiln::voxels
