#pragma once

// The build tree, an install and the Blender extension all look alike: the program in bin/, the
// library in lib/, and lib/kiln/. Each is found from the library or program that holds this code.

#include <filesystem>
#include <string>

namespace kiln {

std::filesystem::path file_of_this_code();

const std::filesystem::path& install_root();
std::filesystem::path kiln_program();
std::filesystem::path support_folder();  // lib/kiln: modules and kernels. It may be read-only.
std::filesystem::path module_file(const std::string& name);  // Such as "kiln_image".

}  // namespace kiln
