#pragma once

// Packs directions, floats and random numbers into 32 bits.

#include "kernel/base/vector.h"

namespace kiln::kernel {

// Octahedral unit vectors in 32 bits (Cigolle et al. 2014); the error is under 0.004 degrees.
KERNEL_FN uint32_t pack_direction(float3 direction) {
  const float3 a = direction / max(sum(abs(direction)), 1e-30f);
  const float x = a.z >= 0 ? a.x : copysignf(1 - fabsf(a.y), a.x);
  const float y = a.z >= 0 ? a.y : copysignf(1 - fabsf(a.x), a.y);
  return uint32_t(x * 32767 + 32767.5f) | uint32_t(y * 32767 + 32767.5f) << 16;
}

KERNEL_FN float3 unpack_direction(uint32_t packed) {
  const float x = float(int32_t(packed & 0xFFFF) - 32767) * (1 / 32767.0f);
  const float y = float(int32_t(packed >> 16) - 32767) * (1 / 32767.0f);
  const float z = 1 - fabsf(x) - fabsf(y);
  const float fold = max(-z, 0.0f);
  return normalize({x - copysignf(fold, x), y - copysignf(fold, y), z});
}

// A float rounded to its high 16 bits, which is bfloat16. The low ones are left for other uses.
KERNEL_FN uint32_t high_half(float value) { return (as_uint(value) + 0x8000) & 0xFFFF0000; }
KERNEL_FN float from_high_half(uint32_t bits) { return as_float(bits & 0xFFFF0000); }

KERNEL_FN uint32_t mix_bits(uint32_t bits) {
  // Wellons' "lowbias32" constants.
  bits = (bits ^ bits >> 16) * 0x7FEB352DU;
  bits = (bits ^ bits >> 15) * 0x846CA68BU;
  return bits ^ bits >> 16;
}

KERNEL_FN float unit_float(uint32_t bits) { return float(bits >> 8) * 0x1p-24f; }

}  // namespace kiln::kernel
