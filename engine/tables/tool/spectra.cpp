#include "engine/tables/tool/spectra.h"

#include <array>

#include "kernel/nodes/spectrum.h"

namespace kiln::kernel {
namespace {

constexpr int kFirstWavelength = 380;
constexpr int kWavelengths = 400;  // One for each nanometre.

float nanometers(int index) { return float(kFirstWavelength + index) + 0.5f; }

// With the negative parts of colours outside the primaries.
float3 signed_rgb(float3 xyz) { return xyz_to_rgb(xyz) - xyz_to_rgb(-xyz); }

float3 response(int index) {
  const int below = index / 5;
  return signed_rgb(mix(observer(below), observer(below + 1), (float(index % 5) + 0.5f) / 5));
}

void store(SpectralTables::Fringes& fringes, int step, float3 real, float3 imaginary) {
  for (int channel = 0; channel < 3; ++channel)
    fringes[channel][step] = {component(real, channel), component(imaginary, channel)};
}

void fill_measured_fringes(SpectralTables::Fringes& fringes, int step) {
  float3 real = {};
  float3 imaginary = {};
  float3 total = {};
  for (int i = 0; i < kWavelengths; ++i) {
    const float phase = kTwoPi * float(step) * SpectralTables::kFringeStep / nanometers(i);
    real += response(i) * cosf(phase);
    imaginary += response(i) * sinf(phase);
    total += response(i);
  }
  store(fringes, step, real / total, imaginary / total);
}

// Belcour and Barla's Gaussians, over the wavenumber in radians for each micrometre.
void fill_fitted_fringes(SpectralTables::Fringes& fringes, int step) {
  const float phase = kTwoPi * float(step) * SpectralTables::kFringeStep / 1000;
  const auto gaussian = [&](float height, float centre, float variance) {
    return height / 1.0685f * sqrtf(kTwoPi * variance) * cosf(centre * phase) *
           expf(-variance * phase * phase);
  };
  const float3 fitted = {
      gaussian(5.4856f, 1.6810f, 0.0043278f) + gaussian(0.9747f, 2.2399f, 0.0045282f),
      gaussian(4.4201f, 1.7953f, 0.0093046f), gaussian(5.2481f, 2.2084f, 0.0066121f)};
  constexpr float3 kWhite = {0.95047f, 1, 1.08883f};
  store(fringes, step, signed_rgb(fitted * kWhite), {});
}

// Cuts daylight into bands that matter equally to the three channels together.
void fill_bands(SpectralTables& tables) {
  constexpr float kDaylight = 6504;
  std::array<float3, kWavelengths> colors = {};
  float3 white = {};
  for (int i = 0; i < kWavelengths; ++i) {
    colors[i] = response(i) * planck(nanometers(i) / 1000, kDaylight);
    white += colors[i];
  }
  float importance = 0;
  for (float3& color : colors) {
    color = color / white;
    importance += sum(abs(color));
  }

  float done = 0;  // In bands.
  for (int i = 0; i < kWavelengths; ++i) {
    const float width = sum(abs(colors[i])) / importance * SpectralTables::kBands;
    for (int band = int(done); float(band) < done + width && band < SpectralTables::kBands;
         ++band) {
      const float overlap = min(done + width, float(band + 1)) - max(done, float(band));
      tables.bands[band].color +=
          colors[i] * (safe_divide(overlap, width) * SpectralTables::kBands);
      tables.bands[band].nanometers += nanometers(i) * overlap;
    }
    done += width;
  }
}

}  // namespace

void fill_spectra(SpectralTables& tables) {
  for (int step = 0; step < SpectralTables::kFringeSteps; ++step) {
    fill_measured_fringes(tables.fringes, step);
    fill_fitted_fringes(tables.fitted_fringes, step);
  }
  fill_bands(tables);
}

}  // namespace kiln::kernel
