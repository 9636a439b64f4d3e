#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace kiln {

// XXH3's 64-bit hash, with seed 0, of all the bytes that were added.
class Checksum {
 public:
  Checksum();
  ~Checksum();

  Checksum& add(std::span<const std::byte> bytes);
  Checksum& add(uint64_t word) { return add(std::as_bytes(std::span(&word, 1))); }
  uint64_t value() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kiln
