#pragma once

// A Gaussian splat: Kerbl et al., "3D Gaussian Splatting for Real-Time Radiance Field Rendering",
// 2023.

#include "kernel/base/transform.h"

namespace kiln::kernel {

// As in Cycles, a splat ends at the sphere that holds all places with at least this opacity.
constexpr float kFaintestSplat = 0.01f;

// A unit quaternion in 32 bits: which part is the largest, and the other three.
struct PackedRotation {
  uint32_t bits;

  static constexpr float kSteps = 511 * 1.41421356f;

  // The splat's axes.
  KERNEL_FN Frame frame() const {
    const auto part = [&](uint32_t shift) { return (float(bits >> shift & 1023) - 511) / kSteps; };
    const float a = part(0), b = part(10), c = part(20);
    const float most = safe_sqrt(1 - a * a - b * b - c * c);
    const uint32_t which = bits >> 30;
    const float w = which == 0 ? most : a, x = which == 0 ? a : which == 1 ? most : b;
    const float y = which < 2 ? b : which == 2 ? most : c, z = which == 3 ? most : c;
    return {{1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
            {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
            {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)}};
  }
};

// A positive number in 16 bits, right to a part in 3,000.
struct Logarithmic {
  uint16_t bits;

  static constexpr float kStepsPerOctave = 1024, kLowestOctave = -44;

  KERNEL_FN float value() const { return exp2f(float(bits) / kStepsPerOctave + kLowestOctave); }
};

// What a splat has in place of TriangleNormals.
struct alignas(16) SplatShape {
  Logarithmic scales[3];  // The standard deviations along its axes.
  Logarithmic opacity;
  PackedRotation rotation;
  uint32_t unused;

  KERNEL_FN float3 scale() const {
    return {scales[0].value(), scales[1].value(), scales[2].value()};
  }
};

// The sRGB colour that a splat shows in each direction, as spherical harmonics.
struct SplatColor {
  static constexpr uint32_t kHigherTerms = 15;

  float3 base;
  uint32_t higher[kHigherTerms];  // A byte for each channel, from -1 to 1.
};

}  // namespace kiln::kernel
