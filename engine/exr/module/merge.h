#pragma once

#include <string>
#include <vector>

namespace kiln::exr_module {

// Joins renders of different samples of one frame; see docs/farms.md.
void merge(const std::vector<std::string>& paths, int descriptor);

}  // namespace kiln::exr_module
