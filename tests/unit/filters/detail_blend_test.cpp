#include "engine/filters/detail_blend.h"

#include <gtest/gtest.h>

#include <limits>
#include <vector>

namespace kiln::filters {
namespace {

constexpr Size kSize = {64, 40};
constexpr size_t kPixels = size_t{kSize.width} * kSize.height;
constexpr size_t kMiddle = 4 * (size_t{20} * kSize.width + 32);

std::vector<float> rgba(float light, float alpha) {
  std::vector<float> values;
  for (size_t pixel = 0; pixel < kPixels; ++pixel)
    values.insert(values.end(), {light, light, light, alpha});
  return values;
}

// Around 0.5, in columns of one pixel.
std::vector<float> striped(float contrast, float alpha = 1) {
  std::vector<float> values = rgba(0.5f - contrast, alpha);
  for (size_t pixel = 0; pixel < kPixels; pixel += 2)
    std::fill_n(&values[4 * pixel], 3, 0.5f + contrast);
  return values;
}

// How much a picture takes of a speck in its quarters.
float share_taken(std::vector<float> picture, const std::vector<float>& noisy) {
  std::vector<float> quarters = picture;
  const float before = picture[kMiddle];
  quarters[kMiddle] += 0.2f;
  blend_detail(kSize, picture, quarters, noisy);
  return (picture[kMiddle] - before) / 0.2f;
}

TEST(DetailBlend, LeavesAPictureThatHadNoNoise) {
  EXPECT_NEAR(share_taken(striped(0.1f), striped(0.1001f)), 0, 0.005f);
}

TEST(DetailBlend, TakesTheMoreTheMoreDetailThereIsBesideTheNoise) {
  EXPECT_EQ(share_taken(rgba(0.5f, 1), striped(0.5f)), 0);
  EXPECT_NEAR(share_taken(striped(0.01f), striped(0.5f)), 0.24f, 0.02f);
  EXPECT_NEAR(share_taken(striped(0.1f), striped(0.5f)), 0.59f, 0.02f);
  EXPECT_NEAR(share_taken(striped(0.1f), striped(0.15f)), 0.83f, 0.02f);
}

TEST(DetailBlend, TakesNoTintAndKeepsTheAlpha) {
  std::vector<float> picture = striped(0.1f, 0.25f), quarters = striped(0.1f);
  for (size_t i = 0; i < quarters.size(); i += 4) quarters[i] *= 1.02f;
  quarters[kMiddle + 2] += 0.2f;
  blend_detail(kSize, picture, quarters, striped(0.15f));
  EXPECT_GT(picture[kMiddle + 2], 0.75f);
  EXPECT_NEAR(picture[kMiddle], 0.6f, 0.0005f);
  EXPECT_NEAR(picture[kMiddle + 1], 0.6f, 0.0002f);
  EXPECT_NEAR(picture[2], 0.6f, 0.0002f);
  EXPECT_EQ(picture[kMiddle + 3], 0.25f);
}

TEST(DetailBlend, LeavesPixelsWithoutWeightAndSpreadsNoHighlightOrBadValue) {
  std::vector<float> picture = striped(0.1f), quarters = picture;
  const float first = picture[0];
  std::fill_n(quarters.begin(), 4, 0.0f);
  quarters[kMiddle] = 1e4f;
  picture.back() = picture[4 * (kPixels - 1)] = std::numeric_limits<float>::infinity();
  blend_detail(kSize, picture, quarters, striped(0.5f));
  EXPECT_EQ(picture[0], first);
  EXPECT_NEAR(picture[kMiddle + 4], 0.4f, 0.002f);
  EXPECT_NEAR(picture[4 * (kPixels - 2)], 0.6f, 0.02f);
}

}  // namespace
}  // namespace kiln::filters
