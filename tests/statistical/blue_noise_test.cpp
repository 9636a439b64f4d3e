#include <gtest/gtest.h>

#include <functional>

#include "engine/tables/tables.h"
#include "kernel/sampling/sobol.h"

namespace kiln::kernel {
namespace {

using Integrand = std::function<float(const Sampler&)>;  // Less its mean.

float in_disc(const Sampler& sampler, uint32_t vertex) {
  const float4 at = sampler.draw(SampleUse::Light, vertex);
  return square(at.x - 0.47f) + square(at.y - 0.55f) < 0.16f ? 1.0f : 0.0f;
}
constexpr float kDiscArea = 0.16f * kPi;

float shadow(const Sampler& sampler) { return in_disc(sampler, 0) - kDiscArea; }
float three_bounces(const Sampler& sampler) {
  return shadow(sampler) * (in_disc(sampler, 1) - kDiscArea) * (in_disc(sampler, 2) - kDiscArea);
}

// Of the means of aligned squares of pixels, blue over white.
double share_of_variance(const Integrand& integrand, uint32_t side, uint32_t samples) {
  constexpr uint32_t kSquares = 600;
  const auto variance = [&](uint32_t is_blue) {
    double squares = 0;
    for (uint32_t i = 0; i < kSquares; ++i) {
      double total = 0;
      for (uint32_t place = 0; place < side * side; ++place) {
        const uint32_t x = i * side + place % side, y = i % 16 * side + place / side;
        for (uint32_t sample = 0; sample < samples; ++sample)
          total += integrand({&sobol_table(), {9, 0, 0, is_blue}, x | y << 16, sample});
      }
      squares += total * total;
    }
    return squares;
  };
  return variance(1) / variance(0);
}

TEST(BlueNoise, CancelsBetweenNeighboursWhereverTheyStop) {
  for (const uint32_t samples : {16, 48, 64, 256}) {
    EXPECT_NEAR(share_of_variance(shadow, 1, samples), 1, 0.25) << samples;
    EXPECT_LT(share_of_variance(shadow, 2, samples), 0.9) << samples;
    EXPECT_LT(share_of_variance(shadow, 8, samples), 0.45) << samples;
  }
}

TEST(BlueNoise, GathersNoErrorOfLongPathsInItsBlocks) {
  for (const uint32_t samples : {1, 16, 64})
    EXPECT_LT(share_of_variance(three_bounces, 8, samples), 1.25) << samples;
}

}  // namespace
}  // namespace kiln::kernel
