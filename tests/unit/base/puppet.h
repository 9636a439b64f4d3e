#pragma once

#include "engine/base/install.h"
#include "engine/base/process.h"
#include "engine/base/system_names.h"

namespace kiln {

inline std::filesystem::path puppet_file() {
  return install_root() / "tests" / (std::string("puppet") + system_names().program_suffix);
}

// tests/system/puppet.cpp lists its orders.
inline ProcessOptions puppet(std::vector<std::string> words) {
  words.insert(words.begin(), puppet_file().string());
  return {.command = std::move(words)};
}

}  // namespace kiln
