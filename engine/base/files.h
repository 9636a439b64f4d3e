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
  std::string path_for_library() const;  // For a library that writes by name.
  // If another program keeps the earlier file from being replaced, the error names the new one.
  void commit();

 private:
  void take_partial_name(const auto& make);
  void drop_partial_name();

  std::filesystem::path path_;
  std::filesystem::path partial_;  // Its name in the meantime, if it has one.
  bool is_device_ = false;         // Such as /dev/stdout, which is written directly.
  Descriptor file_;
};

// For a program's main(): a signal that ends it first removes the files that are not committed.
void remove_partial_files_on_signals();

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view contents);
void append_to_file(const std::filesystem::path& path, std::string_view text);

// For libraries that hide why they could not write. It writes on at the file's end, which spoils
// the file, and throws "<what>: <the cause>" if that fails.
void check_room(const std::filesystem::path& path, const std::string& what);

}  // namespace kiln
