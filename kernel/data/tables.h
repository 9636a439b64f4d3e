#pragma once

#include "kernel/base/platform.h"

namespace kiln::kernel {

// Integrals of the GGX lobes, over roughness, the square root of the cosine of the view angle and,
// for dielectrics, sqrt(|ior - 1| / (ior + 1)). The build computes them.
struct EnergyTables {
  static constexpr int kFine = 32;
  static constexpr int kCoarse = 16;

  float reflection[kFine][kFine];  // Albedo with a Fresnel term of 1; [cosine][roughness].
  float mean_reflection[kFine];
  float glass[2][kCoarse][kCoarse][kCoarse];  // [leaving][ior][cosine][roughness].
  float mean_glass[2][kCoarse][kCoarse];
  float fresnel[kCoarse][kCoarse][kCoarse];  // How far the mean Fresnel term is from F0 towards 1.
};

// Four Sobol dimensions for a 16-bit index, by its low and its high byte. Each is 16 bits with
// the most significant digit lowest, which is the order that scrambling needs.
struct SobolTable {
  struct alignas(8) Digits {
    uint32_t xy, zw;
  } bytes[2][256];
};

}  // namespace kiln::kernel
