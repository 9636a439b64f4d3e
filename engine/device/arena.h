#pragma once

#include "engine/device/device.h"

namespace kiln {

// Lays many arrays out in one buffer. A `lay_out(Arena&)` calls take() for each of them.
class Arena {
 public:
  // Leaves the arrays null.
  static size_t bytes_for(const auto& lay_out) {
    Arena arena;
    lay_out(arena);
    return arena.used_;
  }

  static void place(Buffer& memory, const auto& lay_out) {
    Arena arena;
    arena.base_ = memory.reserve<std::byte>(bytes_for(lay_out));
    lay_out(arena);
  }

  // Gives each array room for `count` elements. It is null for none.
  void take(size_t count, auto&... arrays) { (take_one(count, arrays), ...); }

 private:
  template <typename T>
  void take_one(size_t count, T*& array) {
    array = base_ == nullptr || count == 0 ? nullptr : reinterpret_cast<T*>(base_ + used_);
    // The odd size keeps the arrays from sharing the same few cache sets.
    used_ += (count * sizeof(T) + 255) / 256 * 256 + 256;
  }

  std::byte* base_ = nullptr;
  size_t used_ = 0;
};

}  // namespace kiln
