#pragma once

#include <set>
#include <stop_token>

#include "engine/voxels/grid.h"

namespace kiln::voxels {

// Those of the named grids that a volume's OpenVDB file has. Throws Error with the cause.
std::vector<Grid> read_grids(const geometry::Volume& volume, const std::set<std::string>& names,
                             const std::stop_token& stop);

}  // namespace kiln::voxels
