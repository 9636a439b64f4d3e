#pragma once

#include <bit>
#include <cstdint>

#include "kernel/base/transform.h"

namespace kiln::accel {

using Lanes = float __attribute__((vector_size(16)));

inline Lanes lanes(kernel::float3 a) { return Lanes{a.x, a.y, a.z, 0}; }
inline Lanes lower(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes upper(Lanes a, Lanes b) { return a > b ? a : b; }

struct Box {
  Lanes low, high;

  static Box empty() { return {kernel::kLargest + Lanes{}, -kernel::kLargest + Lanes{}}; }
  static Box around(Lanes point) { return {point, point}; }
  Lanes doubled_center() const { return low + high; }

  void grow(const Box& other) {
    low = lower(low, other.low);
    high = upper(high, other.high);
  }

  float half_area() const {
    const Lanes size = high - low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
  }
};

// A box with the number of what it bounds, in 32 bytes.
struct alignas(16) Reference {
  kernel::float3 low;
  float unused;
  kernel::float3 high;
  uint32_t item;

  static Reference to(uint32_t item, const Box& box) {
    return {{box.low[0], box.low[1], box.low[2]}, 0, {box.high[0], box.high[1], box.high[2]}, item};
  }

  Box box() const {
    using Bits = int32_t __attribute__((vector_size(16)));
    // The item's bits would be a denormal number, which is slow to add.
    const auto both = std::bit_cast<Box>(*this);
    return {both.low, std::bit_cast<Lanes>(std::bit_cast<Bits>(both.high) & Bits{-1, -1, -1, 0})};
  }
};

// Coordinates beyond this would overflow areas and ray distances.
constexpr float kMaxCoordinate = 1e15f;

inline bool is_usable(const Box& box) {
  const auto inside = box.low > -kMaxCoordinate && box.high < kMaxCoordinate && box.low <= box.high;
  return inside[0] != 0 && inside[1] != 0 && inside[2] != 0;
}

}  // namespace kiln::accel
