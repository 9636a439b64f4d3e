#pragma once

// Turns a fuzzer's bytes into a file for a reader.

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "engine/base/checksum.h"
#include "engine/base/files.h"
#include "engine/base/scratch_file.h"

namespace kiln {

// Both formats begin with four words: a signature, a version, a size, and the checksum of as many
// bytes after them. No mutation would get past a wrong checksum, so most inputs get a right one.
inline void mend_checksum(std::span<std::byte> bytes, bool ends_with_the_file) {
  uint64_t header[4];
  if (bytes.size() < sizeof header) return;
  std::memcpy(header, bytes.data(), sizeof header);
  if (header[3] == 0) return;
  const std::span<const std::byte> rest = bytes.subspan(sizeof header);
  if (ends_with_the_file) header[2] = rest.size();
  header[3] = Checksum().add(rest.first(std::min<uint64_t>(header[2], rest.size()))).value();
  std::memcpy(bytes.data(), header, sizeof header);
}

// The path of a file in memory that holds the input until the next call.
inline std::string input_file(std::span<const uint8_t> input, bool ends_with_the_file) {
  static const ScratchFile file;
  std::string bytes(input.begin(), input.end());
  mend_checksum(std::as_writable_bytes(std::span(bytes)), ends_with_the_file);
  file.discard();
  append_to_file(file.path(), bytes);
  return file.path();
}

}  // namespace kiln
