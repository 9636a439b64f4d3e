#include "engine/base/install.h"

#include "engine/base/system_names.h"

namespace kiln {

const std::filesystem::path& install_root() {
  static const auto& root =
      *new std::filesystem::path(file_of_this_code().parent_path().parent_path());
  return root;
}

std::filesystem::path kiln_program() {
  return install_root() / "bin" / (std::string("kiln") + system_names().program_suffix);
}

std::filesystem::path support_folder() { return install_root() / "lib" / "kiln"; }

std::filesystem::path module_file(const std::string& name) {
  return support_folder() / (system_names().library_prefix + name + system_names().library_suffix);
}

}  // namespace kiln
