#pragma once

#include <string>
#include <vector>

namespace kiln::exr_module {

// Joins renders of different samples of one frame; see docs/farms.md. Returns a warning, or
// nothing.
std::string merge(const std::vector<std::string>& paths, bool any_scene, const char* output);

}  // namespace kiln::exr_module
