#include <bit>

#include "engine/tables/tables.h"

namespace kiln {
namespace {

using kernel::float2;
using kernel::float3;
using kernel::SpectralTables;

struct Rows {
  float3 red, green, blue;
  float3 operator()(float3 color) const {
    return {dot(red, color), dot(green, color), dot(blue, color)};
  }
};

constexpr Rows kXyzFromRec709 = {{0.4124564f, 0.3575761f, 0.1804375f},
                                 {0.2126729f, 0.7151522f, 0.0721750f},
                                 {0.0193339f, 0.1191920f, 0.9503041f}};
constexpr float3 kEvenSpectrum = {1.2047843f, 0.9483008f, 0.9088427f};  // In Rec. 709.

// The fringes are shares of `white`, and stay shares of it.
void convert(SpectralTables::Fringes& fringes, float3 white, const auto& to_space) {
  for (int step = 0; step < SpectralTables::kFringeSteps; ++step) {
    for (float float2::* part : {&float2::x, &float2::y}) {
      const float3 old = {fringes[0][step].*part, fringes[1][step].*part, fringes[2][step].*part};
      const float3 now = to_space(old * white) / to_space(white);
      for (int channel = 0; channel < 3; ++channel)
        fringes[channel][step].*part = component(now, channel);
    }
  }
}

}  // namespace

std::unique_ptr<kernel::EnergyTables> energy_tables_in(
    const std::optional<std::array<float, 9>>& from_xyz) {
  auto tables = std::make_unique<kernel::EnergyTables>(energy_tables());
  if (!from_xyz) return tables;
  const auto to_space = [&](float3 color) {
    return std::bit_cast<Rows>(*from_xyz)(kXyzFromRec709(color));
  };
  SpectralTables& spectra = tables->spectra;
  const float3 white = kernel::splat(1);
  convert(spectra.fringes, kEvenSpectrum, to_space);
  convert(spectra.fitted_fringes, white, to_space);
  for (SpectralTables::Band& band : spectra.bands)
    band.color = to_space(band.color) / to_space(white);
  return tables;
}

}  // namespace kiln
