#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "engine/base/descriptor.h"

namespace kiln {

// A file that is read and written in place, at any offset. Failures throw an Error of kind File.
class OpenFile {
 public:
  explicit OpenFile(const std::filesystem::path& path);  // It must exist.

  // These have no name, so nothing is left behind however the process ends.
  static OpenFile temporary();  // In temporary_folder().
  static OpenFile in_memory();

  uint64_t size() const;
  [[nodiscard]] bool read(uint64_t offset, std::span<std::byte> bytes) const;  // False at the end.
  void write(uint64_t offset, std::span<const std::byte> bytes);
  void sync();  // What was written now survives a power failure.

  // False while another OpenFile has claimed it. The claim ends with this one, or its process.
  [[nodiscard]] bool claim();

 private:
  OpenFile(std::string name, Descriptor file);
  [[noreturn]] void fail(const char* doing) const;

  std::string name_;
  Descriptor file_;
};

}  // namespace kiln
