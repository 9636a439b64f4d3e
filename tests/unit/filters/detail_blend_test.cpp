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

std::vector<float> noise() {
  std::vector<float> values = rgba(0, 1);
  for (size_t pixel = 0; pixel < kPixels; pixel += 2) std::fill_n(&values[4 * pixel], 3, 1.0f);
  return values;
}

TEST(DetailBlend, LeavesAPictureThatHadNoNoise) {
  std::vector<float> picture = rgba(0.5f, 1), quarters = rgba(0.5f, 1);
  quarters[kMiddle] += 0.2f;
  blend_detail(kSize, picture, quarters, rgba(0.5001f, 1));
  EXPECT_NEAR(picture[kMiddle], 0.5f, 0.001f);
}

TEST(DetailBlend, TakesDetailButNotATint) {
  std::vector<float> picture = rgba(0.5f, 0.25f), quarters = rgba(0.51f, 1);
  quarters[kMiddle] += 0.2f;
  blend_detail(kSize, picture, quarters, noise());
  EXPECT_NEAR(picture[kMiddle], 0.5f + 0.78f * 0.2f, 0.002f);
  EXPECT_NEAR(picture[kMiddle + 1], 0.5f, 0.0002f);
  EXPECT_NEAR(picture[0], 0.5f, 0.0002f);
  EXPECT_EQ(picture[kMiddle + 3], 0.25f);
}

TEST(DetailBlend, LeavesPixelsWithoutWeightAndSpreadsNoHighlightOrBadValue) {
  std::vector<float> picture = rgba(0.5f, 1), quarters = rgba(0.5f, 1);
  std::fill_n(quarters.begin(), 4, 0.0f);
  quarters[kMiddle] = 1e4f;
  picture.back() = picture[4 * (kPixels - 1)] = std::numeric_limits<float>::infinity();
  blend_detail(kSize, picture, quarters, noise());
  EXPECT_EQ(picture[0], 0.5f);
  EXPECT_NEAR(picture[kMiddle + 4], 0.5f, 0.002f);
  EXPECT_NEAR(picture[4 * (kPixels - 2)], 0.5f, 0.02f);
}

}  // namespace
}  // namespace kiln::filters
