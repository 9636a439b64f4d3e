#include "engine/film/denoiser.h"

#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <optional>
#include <random>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/shared_library.h"
#include "tests/system/system.h"

namespace kiln::film {
namespace {

constexpr uint32_t kSize = 48;

// Narrow stripes under noisy light: only the albedo tells them from the noise.
struct Picture {
  Picture() {
    std::mt19937 random(7);  // NOLINT(cert-msc51-cpp)
    std::exponential_distribution<float> light;
    for (uint32_t pixel = 0; pixel < kSize * kSize; ++pixel) {
      const float stripe = pixel / 2 % 2 == 0 ? 0.8f : 0.3f;
      const float noisy = stripe * light(random);
      color.insert(color.end(), {noisy, noisy, noisy, static_cast<float>(pixel)});
      albedo.insert(albedo.end(), {stripe, stripe, stripe});
      normal.insert(normal.end(), {0, 0, 1});
    }
  }

  DenoiseFrame frame() { return {kSize, kSize, color, albedo, normal}; }

  double error() const {
    double sum = 0;
    for (size_t i = 0; i < albedo.size(); ++i) {
      sum += std::pow(color[i / 3 * 4 + i % 3] - albedo[i], 2);
    }
    return std::sqrt(sum / static_cast<double>(albedo.size()));
  }

  std::vector<float> color, albedo, normal;
};

// KILN_TEST_DENOISER names the library or its folder, such as Blender's `lib`.
class Denoising : public testing::Test {
 protected:
  void SetUp() override {
    const char* hint = std::getenv("KILN_TEST_DENOISER");
    try {
      denoiser_.emplace(hint != nullptr ? hint : "", /*gpu=*/0);
    } catch (const Error& error) {
      ASSERT_EQ(hint, nullptr) << error.what();
      GTEST_SKIP() << error.what();
    }
  }

  std::optional<Denoiser> denoiser_;
};

TEST_F(Denoising, RemovesNoiseAndKeepsAlphaWithEveryOption) {
  for (const auto prefilter :
       {DenoisePrefilter::None, DenoisePrefilter::Fast, DenoisePrefilter::Accurate}) {
    for (const auto quality :
         {DenoiseQuality::Fast, DenoiseQuality::Balanced, DenoiseQuality::High}) {
      Picture picture;
      denoiser_->denoise(picture.frame(), {prefilter, quality});
      EXPECT_LT(picture.error(), Picture().error() / 5);
      for (size_t i = 0; i < size_t{kSize} * kSize; ++i) ASSERT_EQ(picture.color[4 * i + 3], i);
    }
  }
}

TEST_F(Denoising, IsGuidedByTheAlbedo) {
  Picture blind;
  Picture guided;
  denoiser_->denoise({kSize, kSize, blind.color, {}, blind.normal}, {});
  denoiser_->denoise({kSize, kSize, guided.color, guided.albedo, {}}, {});
  EXPECT_LT(blind.error(), Picture().error());
  EXPECT_LT(guided.error(), blind.error());
}

TEST_F(Denoising, WhenStoppedLeavesTheFrameAndWorksAgain) {
  const std::stop_source source;
  source.request_stop();
  Picture picture;
  EXPECT_THAT([&] { denoiser_->denoise(picture.frame(), {}, source.get_token()); },
              testing::Throws<Error>(testing::Property(&Error::kind, ErrorKind::Cancelled)));
  EXPECT_EQ(picture.color, Picture().color);
  denoiser_->denoise(picture.frame(), {});
  EXPECT_LT(picture.error(), Picture().error() / 5);
}

TEST_F(Denoising, TakesQuartersWhereTheyLieWithOrWithoutGuides) {
  if (denoiser_->on_gpu()) GTEST_SKIP() << "the test's pictures are in host memory";
  for (const int guides : {2, 0, 1, 2}) {
    Picture picture;
    std::vector<float> color;
    for (size_t i = 0; i < picture.albedo.size(); ++i) color.push_back(picture.color[i / 3 * 4]);
    std::vector<float> expected = color;
    const auto first = [](std::span<const float> guide, bool is_given) {
      return guide.first(is_given ? guide.size() : 0);
    };
    denoiser_->denoise({kSize, kSize, expected, first(picture.albedo, guides > 0),
                        first(picture.normal, guides > 1)},
                       {});
    DenoiseQuarters quarters = {kSize, kSize, color.data(),
                                guides > 0 ? picture.albedo.data() : nullptr,
                                guides > 1 ? picture.normal.data() : nullptr};
    denoiser_->denoise(quarters, {}, {});
    EXPECT_EQ(color, expected) << guides;
    quarters.is_on_gpu = true;
    EXPECT_THROW(denoiser_->denoise(quarters, {}, {}), Error);
  }
}

TEST_F(Denoising, PrefiltersTheGuidesOfQuartersOnlyWhileTheyHaveFewSamples) {
  if (denoiser_->on_gpu()) GTEST_SKIP() << "the test's pictures are in host memory";
  for (const uint32_t samples : {63, 64}) {
    Picture picture;
    denoiser_->denoise({kSize, kSize, picture.color.data(), picture.albedo.data(),
                        picture.normal.data(), false, samples},
                       {}, {});
    EXPECT_EQ(picture.albedo == Picture().albedo, samples == 64);
  }
}

TEST_F(Denoising, RefusesPassesOfAnotherSize) {
  Picture picture;
  picture.albedo.pop_back();
  EXPECT_THROW(denoiser_->denoise(picture.frame(), {}), Error);
}

TEST(Denoiser, TakesTheGpuThatItIsGiven) {
  const SharedLibrary library(KILN_LISTENING_DENOISER);
  const Denoiser denoiser(KILN_LISTENING_DENOISER, 3);
  EXPECT_EQ(*library.find<int>("asked_ordinal"), 3);
}

TEST(Denoiser, NamesWhatAWrongLibraryLacks) {
  EXPECT_THAT([] { Denoiser(system_words().maths_library, std::nullopt); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("oidnNewDevice")));
}

}  // namespace
}  // namespace kiln::film
