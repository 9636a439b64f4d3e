#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "engine/compiler/compiled_kernel.h"

namespace kiln::compiler {

// Compiled kernels in a folder that many processes share. A cache that cannot be read or written
// costs time, and is never an error.
class KernelCache {
 public:
  KernelCache(std::filesystem::path folder, uint64_t limit_bytes)
      : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path path_of(const Recipe& recipe) const;

  std::optional<CompiledKernel> find(const Recipe& recipe) const;
  // Completes "because …", from how the recipe differs from the nearest entry.
  std::string why_missing(const Recipe& recipe) const;
  // Drops the entries that were used longest ago, down to the size limit.
  void store(const CompiledKernel& kernel) const;

  // Writes a line to standard error and to the cache's log.
  void log(const std::string& line) const;
  uint64_t used_bytes() const;
  bool is_writable() const;  // Creates the folder.

 private:
  std::filesystem::path folder_;
  uint64_t limit_bytes_;
};

}  // namespace kiln::compiler
