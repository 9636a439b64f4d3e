#pragma once

#include <filesystem>
#include <random>
#include <stdexcept>
#include <string>

#include "engine/base/host.h"
#include "engine/base/paths.h"

namespace kiln {

// An empty folder for one test. Its name has a space and letters outside ASCII, as users' do.
class ScratchFolder {
 public:
  ScratchFolder()
      : path_(
            made(temporary_folder() / ("kiln tést 窯 " + std::to_string(std::random_device()())))) {
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const {
    return (path_ / name).make_preferred().string();
  }

  // A folder in it whose path has more than Windows' usual 260 characters.
  std::filesystem::path deep() const {
    const std::string name = std::string(100, 'x') + " 🔥";
    return made(path_ / name / name / name);
  }

 private:
  static std::filesystem::path made(const std::filesystem::path& folder) {
    if (!make_writable_folder(folder)) throw std::runtime_error("Cannot make " + folder.string());
    return folder;
  }

  std::filesystem::path path_;
};

}  // namespace kiln
