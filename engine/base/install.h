#pragma once

// The build tree, an install and the Blender extension all look alike: bin/kiln, lib/libkiln.so
// and lib/kiln/. Each is found from the library or program that holds this code.

#include <filesystem>

namespace kiln {

const std::filesystem::path& install_root();
std::filesystem::path kiln_program();    // bin/kiln
std::filesystem::path support_folder();  // lib/kiln: modules and kernels. It may be read-only.

}  // namespace kiln
