#pragma once

// The four types that a texture's samples can have, behind one set of functions.

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

namespace kiln::image {

enum class Half : uint16_t {};  // IEEE 754 binary16.

inline float to_float(float sample) { return sample; }

template <std::unsigned_integral Sample>
float to_float(Sample sample) {
  return static_cast<float>(sample) / std::numeric_limits<Sample>::max();
}

// A half's bits, moved into a float's fields, are its value over 2^112, subnormal ones too.
inline float to_float(Half sample) {
  const auto bits = static_cast<uint32_t>(sample);
  const float magnitude = (bits & 0x7c00) == 0x7c00
                              ? std::numeric_limits<float>::infinity()
                              : std::bit_cast<float>((bits & 0x7fff) << 13) * 0x1p112f;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

template <typename Sample>
Sample from_float(float value) {
  if constexpr (std::same_as<Sample, Half>) {
    const auto bits = std::bit_cast<uint32_t>(std::min(std::abs(value), 65504.0f) * 0x1p-112f);
    return static_cast<Half>((bits + 0x1000) >> 13 | (value < 0 ? 0x8000 : 0));
  } else if constexpr (std::integral<Sample>) {
    return static_cast<Sample>(std::lround(value * std::numeric_limits<Sample>::max()));
  } else {
    return value;
  }
}

// Without converting it, as every texel of an image is asked.
template <typename Sample>
bool is_finite(Sample sample) {
  if constexpr (std::same_as<Sample, Half>) {
    return (static_cast<uint16_t>(sample) & 0x7c00) != 0x7c00;
  } else {
    return std::isfinite(sample);
  }
}

// Integers round down, as in Cycles.
template <typename Sample>
Sample times_alpha(Sample color, Sample alpha) {
  if constexpr (std::integral<Sample>) {
    return static_cast<Sample>(uint32_t{color} * alpha / std::numeric_limits<Sample>::max());
  } else {
    return from_float<Sample>(to_float(color) * to_float(alpha));
  }
}

}  // namespace kiln::image
