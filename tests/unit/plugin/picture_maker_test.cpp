#include "plugin/src/picture_maker.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "engine/base/error.h"

namespace kiln::plugin {
namespace {

class Denoised : public testing::Test, Listener {
 protected:
  void SetUp() override {
    const char* hint = std::getenv("KILN_TEST_DENOISER");
    request.denoising.library = hint != nullptr ? hint : "";
    try {
      denoisers_.open_image_denoise(request.denoising, {});
    } catch (const Error& error) {
      ASSERT_EQ(hint, nullptr) << error.what();
      GTEST_SKIP() << error.what();
    }
    set_frame({8, 4, 32, 32});
    request.denoising.quality = film::DenoiseQuality::Fast;
  }

  void set_frame(const scene::Rect& rect) {
    frame = rect;
    noise.resize(size_t{4} * frame.width * frame.height);
    quarters.resize(noise.size());
    std::mt19937 random(1);
    for (float& value : noise) value = std::uniform_real_distribution<float>()(random);
  }

  // Renders `noise` as horizontal strips, and returns what the host gets.
  std::vector<Picture> deliver(uint32_t strips, uint32_t samples, bool finished,
                               uint32_t window_size = 2048) {
    scene::Settings settings;
    settings.border = frame;
    PassDenoiser denoiser(denoisers_, request.denoising, PassDenoiser::Use::Frame,
                          [&](const std::string& message) { on_warning(message); }, {});
    PictureMaker maker(settings, request, &denoiser, buffers_, *this, {});
    const size_t size = noise.size() / strips;
    const std::vector<float> albedo(size / 4 * 3, 0.5f), still(albedo.size());
    const uint32_t height = frame.height / strips;
    for (uint32_t strip = 0; strip < strips; ++strip) {
      const auto shadows = std::span(noise).subspan(strip * albedo.size(), albedo.size());
      maker.add({{frame.x, frame.y + strip * height, frame.width, height},
                 samples,
                 finished,
                 {{"Combined", 4, std::span(noise).subspan(strip * size, size)},
                  {"Denoising Albedo", 3, albedo, false},
                  {"Denoising Normal", 3, albedo, false},
                  {"Denoising Motion", 3, still, false},
                  {kQuartersPart, 4, std::span(quarters).first(size), false},
                  {"Shadow Catcher", 3, shadows},
                  {"Noisy Shadow Catcher", 3, shadows}}},
                {});
    }
    maker.finish({}, window_size);
    return std::exchange(pictures_, {});
  }

  bool needs_guides_without_a_denoiser() {
    return PictureMaker({}, request, nullptr, buffers_, *this, {}).needs_guides();
  }

  bool is_noisy(const Picture& picture) const {
    return std::ranges::equal(picture.passes.at(0).values, noise);
  }

  Request request;
  scene::Rect frame;
  std::vector<float> noise;
  std::vector<float> quarters;  // Each strip has the first of them.

 private:
  void on_picture(const Picture& picture) override { pictures_.push_back(picture); }
  void on_progress(const Progress& /*progress*/) override {}
  void on_warning(const std::string& message) override { ADD_FAILURE() << message; }

  Denoisers denoisers_{DeviceInfo()};
  PixelBuffers buffers_{SharedPool()};
  std::vector<Picture> pictures_;
};

TEST_F(Denoised, TilesEqualTheWholeFrame) {
  const Picture whole = deliver(1, 4, true).at(0);
  EXPECT_FALSE(is_noisy(whole));
  ASSERT_EQ(whole.passes.size(), 3);
  const auto shadows = std::span(noise).first(noise.size() / 4 * 3);
  EXPECT_FALSE(std::ranges::equal(whole.passes[1].values, shadows));
  EXPECT_TRUE(std::ranges::equal(whole.passes[2].values, shadows));
  const std::vector<Picture> tiled = deliver(2, 4, true);
  ASSERT_EQ(tiled.size(), 3);
  EXPECT_EQ(std::ranges::count(tiled, true, &Picture::finished), 1);
  EXPECT_EQ(tiled.back().rect, frame);
  for (size_t pass = 0; pass < whole.passes.size(); ++pass)
    EXPECT_TRUE(std::ranges::equal(tiled.back().passes.at(pass).values, whole.passes[pass].values));
}

TEST_F(Denoised, WindowsOfALargeFrameShowNoSeam) {
  set_frame({8, 4, 640, 32});
  for (size_t i = 0; i < noise.size(); ++i) noise[i] *= float(i / 4 % frame.width) / 20;
  request.options.picture_interval = -1;
  const Picture whole = deliver(1, 4, true).at(0);
  const std::vector<Picture> windows = deliver(2, 4, true, 320);
  ASSERT_EQ(windows.size(), 2);
  for (const Picture& window : windows) {
    const Array<float>& values = window.passes.at(0).values;
    for (size_t i = 0; i < values.size(); ++i) {
      const size_t pixel = i / 4 / 320 * frame.width + i / 4 % 320 + (window.rect.x - frame.x);
      const float expected = whole.passes.at(0).values[4 * pixel + i % 4];
      ASSERT_NEAR(values[i], expected, 0.002f * expected + 1e-4f) << i;
    }
  }
}

TEST_F(Denoised, EachWindowPassAndSequenceHasItsOwnHistory) {
  set_frame({8, 4, 640, 32});
  request.options.picture_interval = -1;
  const auto values_of = [&](const char* sequence) {
    request.denoising.sequence = sequence;
    std::vector<std::vector<float>> values;
    for (const Picture& window : deliver(2, 4, true, 320)) {
      for (size_t pass = 0; pass < 2; ++pass)
        values.emplace_back(window.passes[pass].values.begin(), window.passes[pass].values.end());
    }
    return values;
  };
  const auto first = values_of("left");
  request.denoising.temporal = request.denoising.follows = true;
  EXPECT_EQ(values_of("left"), first);
  std::ranges::reverse(noise);
  const auto alone = values_of("right"), blended = values_of("left");
  for (size_t part = 0; part < first.size(); ++part) {
    double alone_change = 0, blended_change = 0;
    for (size_t i = 0; i < first[part].size(); ++i) {
      if (part % 2 == 0 && i % 4 == 3) continue;
      alone_change += std::abs(alone[part][i] - first[part][i]);
      blended_change += std::abs(blended[part][i] - first[part][i]);
    }
    EXPECT_LT(blended_change, 0.6 * alone_change) << part;
  }
}

TEST_F(Denoised, QuartersAreBlendedInByTheirWeightAndNotDelivered) {
  request.options.denoising_guides = true;
  const Picture without = deliver(1, 4, true).at(0);
  std::copy_n(without.passes[0].values.begin(), 3, quarters.begin());
  quarters[0] += 0.01f;
  quarters[3] = 1;
  for (const uint32_t strips : {1, 2}) {
    const Picture with = deliver(strips, 4, true).back();
    ASSERT_EQ(with.passes.size(), 6);
    const Array<float>&found = with.passes[0].values, &plain = without.passes[0].values;
    EXPECT_NEAR(found[0], plain[0] + 0.00725f, 0.0003f);
    EXPECT_EQ(found[3], plain[3]);
    EXPECT_EQ(found[4], plain[4]);
    EXPECT_TRUE(std::ranges::equal(with.passes[4].values, without.passes[4].values));
  }
}

TEST_F(Denoised, OnlyAViewportsPixelsAreLimitedToHalfFloats) {
  noise[0] = 1e9f;
  EXPECT_EQ(deliver(1, 1, false).at(0).passes.at(0).values[0], 1e9f);
  request.options.interactive = true;
  EXPECT_EQ(deliver(1, 1, false).at(0).passes.at(0).values[0], 65504);
}

TEST_F(Denoised, GuidesOfACheckpointDoNotDependOnTheLibrary) {
  request.denoising.enabled = true;
  EXPECT_FALSE(needs_guides_without_a_denoiser());
  request.options.checkpoint_path = "shot.checkpoint";
  EXPECT_TRUE(needs_guides_without_a_denoiser());
}

TEST_F(Denoised, PicturesBeginAtTheStartSample) {
  EXPECT_TRUE(is_noisy(deliver(1, 100, false).at(0)));
  request.denoising.start_sample = 4;
  EXPECT_TRUE(is_noisy(deliver(1, 3, false).at(0)));
  EXPECT_FALSE(is_noisy(deliver(1, 4, false).at(0)));
  request.options.sample_limit = 1;  // A viewport's first picture.
  EXPECT_TRUE(is_noisy(deliver(1, 1, true).at(0)));
}

}  // namespace
}  // namespace kiln::plugin
