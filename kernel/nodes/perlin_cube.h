#pragma once

// The eight corners of a cell of three-dimensional gradient noise. Most of a procedural material's
// time is spent here, so each kind of processor has its own way to the same result.

#include "kernel/nodes/hash.h"

namespace kiln::kernel {

// Each corner's ramp runs along two axes: the first signed by bit 0 of its hash, the second by
// bit 1. This is the ramp's slope along one axis for all sixteen hashes, each in two bits that are
// the top of the float -2, 0 or 2.
constexpr uint32_t slope_codes(int axis) {
  uint32_t codes = 0;
  for (uint32_t hash = 0; hash < 16; ++hash) {
    const int first = (hash & 8) != 0 ? 1 : 0;
    const int second = (hash & 12) == 0 ? 1 : (hash & 13) == 12 ? 0 : 2;
    if (axis == first) codes |= (1 | (hash & 1) << 1) << (30 - 2 * hash);
    if (axis == second) codes |= (1 | (hash & 2)) << (30 - 2 * hash);
  }
  return codes;
}

constexpr uint32_t kSlopesX = slope_codes(0), kSlopesY = slope_codes(1), kSlopesZ = slope_codes(2);
constexpr uint32_t kSlopeBits = 0xC0000000U;

#ifdef __AVX2__

KERNEL_FN float blend_cube(const WordArray<3>& corner, float3 way, float3 fade) {
  using Words = uint32_t __attribute__((vector_size(32)));
  using Floats = float __attribute__((vector_size(32)));
  const Words x = corner.at[0] + Words{0, 1, 0, 1, 0, 1, 0, 1},
              y = corner.at[1] + Words{0, 0, 1, 1, 0, 0, 1, 1},
              z = corner.at[2] + Words{0, 0, 0, 0, 1, 1, 1, 1};
  const Words shift = lookup3_of<Words, 3>({x, y, z}) * 2 % 32;
  const Floats far_x = {0, 1, 0, 1, 0, 1, 0, 1}, far_y = {0, 0, 1, 1, 0, 0, 1, 1},
               far_z = {0, 0, 0, 0, 1, 1, 1, 1};
  const Floats ramps = Floats(kSlopesX << shift & kSlopeBits) * (way.x - far_x) +
                       Floats(kSlopesY << shift & kSlopeBits) * (way.y - far_y) +
                       Floats(kSlopesZ << shift & kSlopeBits) * (way.z - far_z);
  const auto near = __builtin_shufflevector(ramps, ramps, 0, 1, 2, 3);
  const auto face = near + (__builtin_shufflevector(ramps, ramps, 4, 5, 6, 7) - near) * fade.z;
  return mix(mix(face[0], face[2], fade.y), mix(face[1], face[3], fade.y), fade.x) / 2;
}

#else

KERNEL_FN float blend_cube(const WordArray<3>& corner, float3 way, float3 fade) {
  const auto ramp = [&](uint32_t x, uint32_t y, uint32_t z) {
    const uint32_t hash =
        lookup3(WordArray<3>{{corner.at[0] + x, corner.at[1] + y, corner.at[2] + z}});
    // The hashes alone nearly fill a GPU's integer unit, and another unit multiplies.
    const uint32_t shifter = power_of_two(2 * hash);
    return as_float(kSlopesX * shifter & kSlopeBits) * (way.x - float(x)) +
           as_float(kSlopesY * shifter & kSlopeBits) * (way.y - float(y)) +
           as_float(kSlopesZ * shifter & kSlopeBits) * (way.z - float(z));
  };
  const auto edge = [&](uint32_t x, uint32_t y) {
    return mix(ramp(x, y, 0), ramp(x, y, 1), fade.z);
  };
  return mix(mix(edge(0, 0), edge(0, 1), fade.y), mix(edge(1, 0), edge(1, 1), fade.y), fade.x) / 2;
}

#endif

}  // namespace kiln::kernel
