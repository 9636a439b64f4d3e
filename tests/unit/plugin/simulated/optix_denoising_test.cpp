// What OptiX's denoiser is given, on the simulated GPU. denoisers.h there says what it gives back.

#include <gmock/gmock.h>

#include <numeric>

#include "plugin/src/pass_denoiser.h"
#include "tests/unit/simulated_gpu/driver/simulation.h"

namespace kiln::plugin {
namespace {

using simulated::simulation;
using testing::ElementsAre;
using testing::HasSubstr;
using Use = PassDenoiser::Use;

class OptixDenoising : public testing::Test {
 protected:
  void SetUp() override {
    simulation() = {};
    denoisers.emplace(choose_device("cuda").info);
    settings.denoiser = DenoiserKind::Optix;
  }
  void TearDown() override {
    denoisers.reset();
    EXPECT_EQ(simulation().allocated_bytes, 0U);
  }

  // Denoises a picture whose values count up from `first`, and returns the last pixel.
  std::vector<float> denoise(Use use, float first, uint32_t width = 4) {
    const size_t pixels = size_t{width} * 3;
    std::vector<float> noisy(4 * pixels), guide(3 * pixels, 0.5f),
        motion(motion_channels * pixels, -1);
    std::iota(noisy.begin(), noisy.end(), first);
    const Tile tile = {{0, 0, width, 3},
                       1,
                       true,
                       {{"Combined", 4, noisy},
                        {kAlbedoPass, 3, guide},
                        {kNormalPass, 3, guide},
                        {kMotionPass, motion_channels, motion}}};
    std::vector<float> color = noisy;
    PassDenoiser(*denoisers, settings, use,
                 [&](const std::string& text) { warnings.push_back(text); }, {})
        .denoise(tile, tile.passes[0], color, 0);
    return {color.end() - 4, color.end()};
  }

  std::optional<Denoisers> denoisers;
  Denoising settings;
  uint32_t motion_channels = 3;
  std::vector<std::string> warnings;
};

TEST_F(OptixDenoising, TakesAnyGuidesAndKeepsAlpha) {
  for (const Guides guides : {Guides::None, Guides::Albedo, Guides::AlbedoAndNormal}) {
    settings.guides = guides;
    EXPECT_THAT(denoise(Use::Frame, 0), ElementsAre(22, 22.5f, 23, 47));
  }
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(OptixDenoising, GivesAViewportItsLastPictureAlongTheMotion) {
  settings.temporal = settings.follows = true;
  EXPECT_THAT(denoise(Use::Viewport, 0), ElementsAre(22, 22.5f, 23, 47));
  settings.temporal = false;  // While the view rests.
  denoise(Use::Viewport, 500, 8);
  settings.temporal = true;
  EXPECT_THAT(denoise(Use::Viewport, 100), ElementsAre(12, 12.5f, 13, 147));
  EXPECT_THAT(denoise(Use::Viewport, 200), ElementsAre(2, 2.5f, 3, 247));
  EXPECT_THAT(denoise(Use::Viewport, 0, 2), ElementsAre(10, 10.5f, 11, 23));
  settings.follows = false;
  EXPECT_THAT(denoise(Use::Viewport, 100, 2), ElementsAre(60, 60.5f, 61, 123));
  EXPECT_EQ(simulation().optix.denoisers.value, 2);
  EXPECT_EQ(denoisers->pictures_in_sequence, 5);
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(OptixDenoising, ReadsNoOtherPassAsTheMotion) {
  settings.temporal = settings.follows = true;
  motion_channels = 1;
  for (const Use use : {Use::Frame, Use::Frame, Use::Viewport, Use::Viewport})
    EXPECT_THAT(denoise(use, 0), ElementsAre(22, 22.5f, 23, 47));
  EXPECT_THAT(warnings,
              testing::AllOf(testing::SizeIs(4), testing::Each(HasSubstr("must be renamed"))));
}

TEST_F(OptixDenoising, SaysWhatTakesThePlaceOfAMissingModel) {
  simulation().optix.denoiser_result = 7990;
  settings.temporal = true;
  denoise(Use::Viewport, 0);
  EXPECT_EQ(denoisers->pictures_in_sequence, 0);
  ASSERT_GE(warnings.size(), 2);
  EXPECT_THAT(warnings[0], HasSubstr("Each picture of the viewport is denoised alone: OptiX"));
  EXPECT_THAT(warnings[1], HasSubstr("Open Image Denoise is used in place of OptiX's"));
}

}  // namespace
}  // namespace kiln::plugin
