#pragma once

#include <cstdint>
#include <filesystem>

namespace kiln {

// As free_memory_bytes(). `root` is the folder that holds proc and sys.
uint64_t free_in_control_groups(const std::filesystem::path& root);

}  // namespace kiln
