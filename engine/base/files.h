#pragma once

// Failures throw an Error of kind File that names the path and the cause.

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "engine/base/descriptor.h"

namespace kiln {

class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  size_t size() const { return size_; }
  // Fills `bytes` unless the file ends first, and returns how many it read.
  size_t read(std::span<std::byte> bytes);

 private:
  std::filesystem::path path_;
  Descriptor file_;
  size_t size_ = 0;
};

// Takes the place of `path` on commit(), all at once. Until then an earlier file stays as it was.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::span<const std::byte> bytes);
  int descriptor() const { return file_.number(); }  // For a library to write to.
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path partial_;  // Empty once committed, and for a device such as /dev/stdout.
  Descriptor file_;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace kiln
