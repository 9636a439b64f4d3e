#pragma once

#include <bit>
#include <cstdint>

#include "kernel/base/bounds.h"

namespace kiln::accel {

using Lanes = float __attribute__((vector_size(16)));

inline Lanes lanes(kernel::float3 a) { return Lanes{a.x, a.y, a.z, 0}; }
inline Lanes lower(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes upper(Lanes a, Lanes b) { return a > b ? a : b; }

struct Box {
  Lanes low, high;

  static Box empty() { return {kernel::kLargest + Lanes{}, -kernel::kLargest + Lanes{}}; }
  static Box around(Lanes point) { return {point, point}; }
  static Box of(const kernel::Bounds& bounds) { return {lanes(bounds.low), lanes(bounds.high)}; }
  kernel::Bounds bounds() const { return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}; }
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

  static Reference to(uint32_t item, const kernel::Bounds& bounds) {
    return {bounds.low, 0, bounds.high, item};
  }

  kernel::Bounds bounds() const { return {low, high}; }
  Box box() const {
    using Bits = int32_t __attribute__((vector_size(16)));
    // The item's bits would be a denormal number, which is slow to add.
    const auto both = std::bit_cast<Box>(*this);
    return {both.low, std::bit_cast<Lanes>(std::bit_cast<Bits>(both.high) & Bits{-1, -1, -1, 0})};
  }
};

}  // namespace kiln::accel
