#include <gtest/gtest.h>

#include "engine/tables/tables.h"
#include "kernel/nodes/rare_bsdf.h"

namespace kiln::kernel {
namespace {

float3 filmed(float cosine, Film film, float ior, float extinction = 0) {
  return film_reflectance(&energy_tables().spectra.fringes, cosine, film,
                          {splat(ior), splat(extinction), splat(-1)});
}

TEST(Conductor, WithoutExtinctionIsADielectric) {
  for (const float ior : {0.7f, 1.5f}) {
    for (const float cosine : {0.05f, 0.5f, 0.9f, 1.0f})
      EXPECT_NEAR(conductor_reflectance(cosine, {ior, 0}, false), dielectric_fresnel(cosine, ior),
                  1e-5f);
  }
  EXPECT_NEAR(conductor_reflectance(1, {0.2f, 3}, false), (0.64f + 9) / (1.44f + 9), 1e-5f);
}

TEST(ThinFilm, WithoutThicknessLeavesItsSubstrate) {
  for (const float cosine : {0.5f, 1.0f}) {
    EXPECT_NEAR(filmed(cosine, {0, 1.3f}, 1.8f).y, dielectric_fresnel(cosine, 1.8f), 1e-3f);
    EXPECT_NEAR(filmed(cosine, {0, 1.2f}, 1, 2).y, conductor_reflectance(cosine, {1, 2}, false),
                5e-3f);
  }
}

TEST(ThinFilm, AQuarterWaveCancelsGreenAndAHalfWaveDoesNothing) {
  constexpr float kGreen = 540;
  const float bare = ior_to_f0(2.25f);
  const float3 coated = filmed(1, {kGreen / 4 / 1.5f, 1.5f}, 2.25f);
  EXPECT_LT(coated.y, bare / 100);
  EXPECT_GT(min(coated.x, coated.z), bare / 30);
  EXPECT_NEAR(filmed(1, {kGreen / 2 / 1.5f, 1.5f}, 2.25f).y, bare, bare / 20);
}

TEST(Dispersion, BandsAddUpToWhiteFromBlueToRed) {
  const auto& bands = energy_tables().spectra.bands;
  float3 total = {};
  for (const SpectralTables::Band& band : bands) total += band.color;
  EXPECT_LT(largest(abs(total / SpectralTables::kBands - splat(1))), 1e-3f);
  for (const SpectralTables::Band& band : bands) {
    if (fabsf(band.nanometers - 450) < 10) {
      EXPECT_EQ(largest(band.color), band.color.z);
    } else if (fabsf(band.nanometers - 620) < 10) {
      EXPECT_EQ(largest(band.color), band.color.x);
    }
  }
}

TEST(Dispersion, FollowsTheDefinitionOfTheAbbeNumber) {
  const auto ior_at = [](float nanometers) { return dispersed_ior(1.6f, 1 / 30.0f, nanometers); };
  EXPECT_FLOAT_EQ(ior_at(587.6f), 1.6f);
  EXPECT_NEAR((1.6f - 1) / (ior_at(486.1f) - ior_at(656.3f)), 30, 0.01f);
}

}  // namespace
}  // namespace kiln::kernel
