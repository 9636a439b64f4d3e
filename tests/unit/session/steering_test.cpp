// Sampling that is steered by a denoiser. The test's own reads the film, so the device is the CPU.

#include "tests/unit/base/scratch_folder.h"
#include "tests/unit/session/scenes.h"

namespace kiln {
namespace {

// Its denoiser is sure of the picture's left half, and changes nothing in the right one.
struct Steered : Result {
  using Result::Result;

  bool denoise(const film::DenoisePair& pair) override {
    ++plans;
    for (size_t i = 0; i < size_t{3} * pair.width * pair.height; ++i) {
      widest_gap = std::max(widest_gap, std::abs(pair.colors[0][i] - pair.colors[1][i]));
      if (i / 3 % pair.width < pair.width / 2) pair.colors[0][i] = pair.colors[1][i];
    }
    return has_denoiser;
  }

  float samples_at(uint32_t x, uint32_t y) const { return passes.at("Samples")[y * width + x]; }

  bool has_denoiser = true;
  int plans = 0;
  float widest_gap = 0;
};

class Steering : public testing::Test {
 protected:
  Steering() {
    scene.add(quad(), diffuse(0.8f));
    scene.add(ball(), diffuse(0.1f), {at(-0.5f, 0, 0.5f, 0.3f), at(0.5f, 0, 0.5f, 0.3f)});
    scene.set_world(1);
    scene.settings.width = 48;
    scene.settings.samples = 256;
    scene.settings.adaptive_threshold = 0.02f;
    scene.settings.passes = R"([{"name": "Samples", "type": "sample_count"}])";
  }

  Steered steered(const std::string& device = "cpu", bool has_denoiser = true) const {
    Steered result(scene.settings);
    result.has_denoiser = has_denoiser;
    result.statistics = Session(device).render(scene, options, result, {});
    return result;
  }

  TestScene scene;
  RenderOptions options = {.steers = true};
};

TEST_F(Steering, SpendsSamplesWhereTheDenoisedHalvesDisagree) {
  const Steered result = steered();
  EXPECT_EQ(result.plans, 2);
  for (uint32_t y = 0; y < scene.settings.height; ++y) EXPECT_EQ(result.samples_at(8, y), 0.125f);
  EXPECT_GT(result.samples_at(40, 6), 0.25f);

  scene.settings.adaptive_threshold = 0.005f;
  EXPECT_GT(steered().statistics.paths, result.statistics.paths);
  scene.settings.adaptive_min_samples = 50;
  EXPECT_EQ(steered().samples_at(8, 6), 0.25f);
}

TEST_F(Steering, SpendsMoreWhereTheDenoiserTookMoreAway) {
  struct Darkening : Steered {
    using Steered::Steered;
    bool denoise(const film::DenoisePair& pair) override {
      for (size_t i = 0; i < size_t{3} * pair.width * pair.height; ++i) {
        for (float* const half : pair.colors) half[i] *= 0.8f;
      }
      return Steered::denoise(pair);
    }
  } darkened(scene.settings);
  scene.settings.adaptive_threshold = 0.05f;
  const uint64_t paths = Session("cpu").render(scene, options, darkened, {}).paths;
  EXPECT_GT(paths, steered().statistics.paths * 5 / 4);
  EXPECT_EQ(darkened.samples_at(8, 6), 0.125f);
}

TEST_F(Steering, WakesAPixelOnlyForMuchOfTheNextBatch) {
  // The halves differ by a fixed share, which is another at the third plan. The last column is
  // always in doubt, and keeps the render going.
  struct Wavering : Steered {
    using Steered::Steered;
    bool denoise(const film::DenoisePair& pair) override {
      const float gap = ++plans < 3 ? 1e-4f : late_gap;
      for (size_t i = 0; i < size_t{3} * pair.width * pair.height; ++i) {
        pair.colors[0][i] = 0.5f;
        pair.colors[1][i] = (i / 3 + 1) % pair.width == 0 ? 5 : 0.5f + gap;
      }
      return true;
    }
    float late_gap = 0;
  };
  scene.objects.clear();
  scene.settings.samples = 768;
  const auto samples_after = [&](float late_gap) {
    Wavering result(scene.settings);
    result.late_gap = late_gap;
    Session("cpu").render(scene, options, result, {});
    EXPECT_EQ(result.plans, 3);
    return std::round(768 * result.samples_at(8, 6));
  };
  const float planned = samples_after(1e-4f);
  EXPECT_LT(planned, 128);
  EXPECT_EQ(samples_after(3e-4f), planned);
  EXPECT_EQ(samples_after(0.1f), planned + 256);
}

TEST_F(Steering, KeepsTheBrightness) {
  const auto brightness = [](const Result& result) {
    return std::reduce(result.passes.at("Combined").begin(), result.passes.at("Combined").end());
  };
  const float found = brightness(steered());
  scene.settings.adaptive_threshold = 0;
  const Steered complete = steered();
  EXPECT_EQ(complete.plans, 0);
  EXPECT_NEAR(found / brightness(complete), 1, 0.003);
}

TEST_F(Steering, WeighsHalvesOfUnequalSize) {
  scene.objects.clear();
  scene.settings.adaptive_min_samples = 1;
  scene.settings.sample_offset = 3;
  EXPECT_LT(steered().widest_gap, 1e-5f);
}

TEST_F(Steering, WithoutADenoiserIsPlainAdaptiveSampling) {
  const Steered without = steered("cpu", false);
  EXPECT_EQ(without.plans, 1);
  EXPECT_FALSE(same_passes(without, steered()));
  options = {.denoising_guides = true};
  EXPECT_TRUE(same_passes(without, steered()));
}

TEST_F(Steering, IsTheSameOnSeveralDevices) {
  EXPECT_TRUE(same_passes(steered(), steered("cpu,cpu,cpu")));
}

TEST_F(Steering, GoesOnFromACheckpoint) {
  const ScratchFolder folder;
  for (const uint32_t samples : {20, 32, 70, 128, 256}) {
    scene.settings.samples = samples;
    options.checkpoint_path = "";
    const Steered at_once = steered();
    options.checkpoint_path = folder / "shot.checkpoint";
    EXPECT_TRUE(same_passes(at_once, steered())) << samples;
  }
}

TEST_F(Steering, FinishesACheckpointThatHasNoPlan) {
  const ScratchFolder folder;
  options.checkpoint_path = folder / "shot.checkpoint";
  scene.settings.samples = 40;
  steered("cpu", false);
  scene.settings.samples = 256;
  EXPECT_GE(steered().samples_at(40, 6), 0.5f);
}

}  // namespace
}  // namespace kiln
