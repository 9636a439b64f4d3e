#include "engine/diagnostics/tuner.h"

#include <cmath>
#include <random>

#include "tests/unit/compiler/tiny_kernels.h"

namespace kiln::compiler {
namespace {

constexpr kernel::Stage kStage{};
constexpr LaunchSettings kStart{128, 64, -1};

using Model = std::function<Trial(const LaunchSettings&)>;

Trial trial(double seconds, float pixel = 1) {
  return {{{kernel::info(kStage).name, seconds}}, {pixel, 0.5F}};
}

LaunchSettings winner(const Model& model) {
  const auto render = [&](const StageSettings& settings) { return model(settings.at(kStage)); };
  return tune({{kStage, kStart}}, render, [](const std::string&) {}).winners.at(kStage);
}

// Fastest with 256 threads, 80 registers and no shared memory.
double seconds_with(const LaunchSettings& settings) {
  return 1 + std::abs(settings.threads - 256) / 500.0 +
         std::abs(settings.max_registers - 80) / 50.0 + (settings.shared_carveout == 0 ? 0 : 0.1);
}

TEST(Tuner, FindsTheBestOfAllThreeSettings) {
  EXPECT_EQ(winner([](auto& settings) { return trial(seconds_with(settings)); }),
            (LaunchSettings{256, 80, 0}));
}

TEST(Tuner, PassesOverSettingsThatChangeThePictureOrFail) {
  const Model model = [](const LaunchSettings& settings) {
    if (settings.max_registers == 80) throw Error(ErrorKind::Device, "does not compile");
    return trial(seconds_with(settings), settings.threads == 256 ? 0.9F : 1);
  };
  EXPECT_EQ(winner(model), (LaunchSettings{128, 72, 0}));
}

TEST(Tuner, TakesNoGainThatMayBeNoiseOrThatDoesNotRepeat) {
  EXPECT_EQ(winner([](auto& settings) { return trial(settings == kStart ? 1 : 0.99); }), kStart);
  int calls = 0;
  const Model lucky_once = [&](const LaunchSettings& settings) {
    return trial(++calls == 2 ? 0.5 : settings == kStart ? 1 : 1.1);
  };
  EXPECT_EQ(winner(lucky_once), kStart);
}

TEST(PictureDifference, AllowsRoundingButNotAnotherSeedLostPathsOrNan) {
  std::mt19937 random(1);
  std::normal_distribution<float> noisy(0.5F, 0.02F);
  std::vector<float> first(4096);
  std::vector<float> reseeded(4096);
  for (float& value : first) value = noisy(random);
  for (float& value : reseeded) value = noisy(random);
  std::vector<float> changed = first;
  for (float& value : changed) value = std::nextafter(value, 1.0F);
  EXPECT_LT(picture_difference(first, changed), kSamePicture);
  EXPECT_GT(picture_difference(first, reseeded), kSamePicture);
  std::fill_n(changed.begin(), 32, 0.0F);
  EXPECT_GT(picture_difference(first, changed), kSamePicture);
  changed = first;
  changed[7] = NAN;
  EXPECT_GT(picture_difference(first, changed), kSamePicture);
}

}  // namespace
}  // namespace kiln::compiler
