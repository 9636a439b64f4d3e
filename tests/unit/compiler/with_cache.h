#pragma once

#include "engine/base/files.h"
#include "engine/base/paths.h"
#include "tests/unit/compiler/tiny_kernels.h"

namespace kiln::compiler {

class Cache : public WithNvrtc {
 protected:
  std::vector<std::filesystem::path> entries() const {
    std::vector<std::filesystem::path> files = list_folder(setup_.cache_folder);
    std::erase_if(files,
                  [](const std::filesystem::path& file) { return file.extension() != ".cubin"; });
    return files;
  }
  std::string log() const { return read_file(setup_.cache_folder / "compile.log"); }
};

}  // namespace kiln::compiler
