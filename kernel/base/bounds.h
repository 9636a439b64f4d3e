#pragma once

#include "kernel/base/vector.h"

namespace kiln::kernel {

// Coordinates beyond this would overflow areas and ray distances.
constexpr float kMaxCoordinate = 1e15f;

// A box along the axes.
struct Bounds {
  float3 low, high;

  static KERNEL_FN Bounds empty() { return {splat(kLargest), splat(-kLargest)}; }
  KERNEL_FN float3 doubled_center() const { return low + high; }

  KERNEL_FN void grow(const Bounds& other) {
    low = min(low, other.low);
    high = max(high, other.high);
  }

  KERNEL_FN void grow(float3 point) { *this = {min(point, low), max(point, high)}; }

  KERNEL_FN float half_area() const {
    const float3 size = high - low;
    return size.x * size.y + size.y * size.z + size.z * size.x;
  }

  KERNEL_FN bool is_usable() const {
    const auto spans = [](float from, float to) {
      return from > -kMaxCoordinate && to < kMaxCoordinate && from <= to;
    };
    return spans(low.x, high.x) && spans(low.y, high.y) && spans(low.z, high.z);
  }
};

}  // namespace kiln::kernel
