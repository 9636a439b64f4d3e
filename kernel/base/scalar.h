#pragma once

#include "kernel/base/platform.h"

namespace kiln::kernel {

constexpr float kPi = 3.14159265358979f;
constexpr float kTwoPi = 2 * kPi;
constexpr float kInversePi = 1 / kPi;
constexpr float kLargest = 3.402823466e38f;
constexpr float kBelowOne = 0x1.fffffep-1f;

KERNEL_FN int32_t min(int32_t a, int32_t b) { return a < b ? a : b; }
KERNEL_FN int32_t max(int32_t a, int32_t b) { return a > b ? a : b; }
KERNEL_FN uint32_t min(uint32_t a, uint32_t b) { return a < b ? a : b; }
KERNEL_FN uint32_t max(uint32_t a, uint32_t b) { return a > b ? a : b; }

template <typename T>
KERNEL_FN T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}

// Of `count` runs that start in ascending order, the last that starts at or before `item`.
template <typename StartOf>
KERNEL_FN uint32_t run_holding(uint32_t item, uint32_t count, const StartOf& start_of) {
  uint32_t first = 0;
  for (; count > 1; count -= count / 2) {
    if (start_of(first + count / 2) <= item) first += count / 2;
  }
  return first;
}

KERNEL_FN float saturate(float value) { return clamp(value, 0.0f, 1.0f); }
KERNEL_FN float square(float value) { return value * value; }
KERNEL_FN float fract(float value) { return value - floorf(value); }
KERNEL_FN float mix(float a, float b, float t) { return a + (b - a) * t; }
KERNEL_FN float safe_sqrt(float value) { return sqrtf(max(value, 0.0f)); }
KERNEL_FN float safe_acos(float value) { return acosf(clamp(value, -1.0f, 1.0f)); }
KERNEL_FN float safe_divide(float a, float b) { return b != 0 ? a / b : 0.0f; }
KERNEL_FN float sine_from_cosine(float cosine) { return safe_sqrt(1 - cosine * cosine); }
KERNEL_FN bool is_finite(float value) { return (as_uint(value) & 0x7F800000U) != 0x7F800000U; }

KERNEL_FN float smoothstep(float t) {
  t = saturate(t);
  return t * t * (3 - 2 * t);
}

KERNEL_FN float srgb_to_linear(float value) {
  if (value < 0.04045f) return max(value, 0.0f) * (1 / 12.92f);
  return powf((value + 0.055f) * (1 / 1.055f), 2.4f);
}

}  // namespace kiln::kernel
