#include "engine/filters/bias_correction.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

namespace kiln::filters {
namespace {

// An even grey in RGBA, whose denoised red is too bright.
class Bias : public testing::Test {
 protected:
  void render(float noise, float bias) {
    noisy.clear();
    denoised.clear();
    for (int i = 0; i < size.width * size.height; ++i) {
      noisy.insert(noisy.end(), 4, kGrey * (1 + noise * normal_(random_)));
      denoised.insert(denoised.end(), {kGrey * (1 + bias), kGrey, kGrey, 0.25f});
    }
  }

  // Relative to the grey.
  float worst_error_after_correction() {
    correct_bias(size, denoised, noisy);
    float worst = 0;
    for (size_t i = 0; i < denoised.size(); ++i) {
      if (i % 4 == 3) {
        EXPECT_EQ(denoised[i], 0.25f);
      } else if (!(std::abs(denoised[i] / kGrey - 1) <= worst)) {
        worst = std::abs(denoised[i] / kGrey - 1);
      }
    }
    return worst;
  }

  static constexpr float kGrey = 0.5f;
  Size size = {197, 166};
  std::vector<float> noisy, denoised;

 private:
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::normal_distribution<float> normal_;
};

TEST_F(Bias, IsRemovedWhereTheSamplesAreSure) {
  render(0.002f, 0.005f);
  EXPECT_LT(worst_error_after_correction(), 0.0015f);
}

TEST_F(Bias, BringsBackNoBlotchesOfStrongNoise) {
  render(0.5f, 0);
  EXPECT_LT(worst_error_after_correction(), 0.005f);
}

TEST_F(Bias, BringsBackNoFirefly) {
  render(0.002f, 0);
  noisy[size_t{4} * (80 * size.width + 90)] = 3000;
  EXPECT_LT(worst_error_after_correction(), 0.0015f);
}

TEST_F(Bias, SpreadsNoBadValue) {
  render(0.002f, 0);
  noisy[4000] = NAN;
  noisy[8000] = INFINITY;
  noisy[12000] = 3e38f;
  noisy[16000] = -3e38f;
  EXPECT_LT(worst_error_after_correction(), 0.0015f);
}

TEST_F(Bias, IsTheSameInAWindowOfTheFrame) {
  size = {32, 448};
  render(0.05f, 0.005f);
  constexpr ptrdiff_t kRow = ptrdiff_t{4} * 32, kFirst = 64 * kRow, kMargin = 140 * kRow;
  std::vector<float> window(denoised.begin() + kFirst, denoised.end());
  correct_bias({32, 448 - 64}, window, std::span(noisy).subspan(kFirst));
  correct_bias(size, denoised, noisy);
  EXPECT_TRUE(
      std::equal(window.begin() + kMargin, window.end(), denoised.begin() + kFirst + kMargin));
}

TEST_F(Bias, MayBeOfAnySize) {
  for (const Size tiny : {Size{1, 1}, Size{2, 35}, Size{33, 1}}) {
    size = tiny;
    render(0, 0.005f);
    EXPECT_LT(worst_error_after_correction(), 0.001f);
  }
}

}  // namespace
}  // namespace kiln::filters
