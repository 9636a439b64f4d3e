#pragma once

// For folders that other processes change at any time, and that may be missing or read-only.

#include <chrono>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

#include "engine/base/descriptor.h"
#include "engine/base/paths.h"

namespace kiln {

std::optional<std::string> try_read_file(const std::filesystem::path& path);

// Makes processes take turns where that saves work. It is not for safety: if the file cannot be
// made, or is not free within `patience`, the caller goes on without the lock.
class CourtesyLock {
 public:
  // Throws Cancelled when `stop` is requested while it waits.
  CourtesyLock(std::filesystem::path path, std::chrono::milliseconds patience,
               const std::stop_token& stop);
  ~CourtesyLock();
  CourtesyLock(const CourtesyLock&) = delete;
  CourtesyLock& operator=(const CourtesyLock&) = delete;

 private:
  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace kiln
