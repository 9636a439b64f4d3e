#include "engine/base/linux/control_groups.h"

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

// The number after `key` in a file of words and numbers; with no key, its first word.
uint64_t read_number(const fs::path& path, const std::string& key, uint64_t otherwise) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  uint64_t number = 0;
  return file >> number ? number : otherwise;
}

// Cached files count as used, but are given up when memory is needed.
uint64_t free_in_group(const fs::path& group, const char* limit, const char* used,
                       const char* reclaimable) {
  const uint64_t most = read_number(group / limit, "", kUnlimited);
  const uint64_t taken = read_number(group / used, "", 0);
  const uint64_t held = taken - std::min(taken, read_number(group / "memory.stat", reclaimable, 0));
  return most - std::min(most, held);
}

}  // namespace

uint64_t free_in_control_groups(const fs::path& root) {
  uint64_t bytes = read_number(root / "proc/meminfo", "MemAvailable:", kUnlimited / 1024) * 1024;
  const fs::path mount = root / "sys/fs/cgroup";
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is a number, the controllers and the group. Version 2 names no controller.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    const bool is_version_1 = ("," + controllers + ",").find(",memory,") != std::string::npos;
    if (!is_version_1 && !controllers.empty()) continue;
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      bytes = std::min(bytes, is_version_1
                                  ? free_in_group(mount / "memory" / group, "memory.limit_in_bytes",
                                                  "memory.usage_in_bytes", "total_inactive_file")
                                  : free_in_group(mount / group, "memory.max", "memory.current",
                                                  "inactive_file"));
      if (group.empty()) break;
    }
  }
  return bytes;
}

}  // namespace kiln
