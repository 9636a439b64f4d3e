#pragma once

// The layout of the look-up tables that engine/tables fills.

#include "kernel/base/vector.h"

namespace kiln::kernel {

// Integrals over the visible spectrum, for the primaries of the working space.
struct SpectralTables {
  // How much of an interference pattern each channel sees, and its phase, by the difference in
  // path.
  static constexpr int kFringeSteps = 512;
  static constexpr float kFringeStep = 18.7f;  // Nanometres.
  using Fringes = float2[3][kFringeSteps];
  Fringes fringes;
  Fringes fitted_fringes;  // For Behaviour::ApproximateFresnel.

  // To be drawn evenly. Their mean is white.
  static constexpr int kBands = 256;
  struct Band {
    float3 color;
    float nanometers;
  } bands[kBands];
};

// Integrals of the GGX lobes, over roughness, the square root of the cosine of the view angle and,
// for dielectrics, sqrt(|ior - 1| / (ior + 1)). The build computes them.
struct EnergyTables {
  static constexpr int kFine = 32;
  static constexpr int kCoarse = 16;

  float reflection[kFine][kFine];  // Albedo with a Fresnel term of 1; [cosine][roughness].
  float mean_reflection[kFine];
  float schlick[kFine][kFine];  // The mean of Schlick's Fresnel term for a black metal.
  float glass[2][kCoarse][kCoarse][kCoarse];  // [leaving][ior][cosine][roughness].
  float mean_glass[2][kCoarse][kCoarse];
  float fresnel[kCoarse][kCoarse][kCoarse];  // How far the mean Fresnel term is from F0 towards 1.
  SpectralTables spectra;
};

// Four Sobol dimensions for a 16-bit index, by its low and its high byte. Each is 16 bits with
// the most significant digit lowest, which is the order that scrambling needs.
struct SobolTable {
  struct alignas(8) Digits {
    uint32_t xy, zw;
  } bytes[2][256];
  Digits shifts[65];  // None for white noise, and then one for each place in a block of blue noise.
};

}  // namespace kiln::kernel
