#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kiln::compiler {

// The NVRTC libraries that Setup::nvrtc allows, each once, the preferred first. Loads none.
std::vector<std::filesystem::path> find_nvrtc_libraries(const std::string& setting);

}  // namespace kiln::compiler
