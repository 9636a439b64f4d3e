// The settings that change only a picture's noise.

#include <numeric>

#include "tests/unit/session/scenes.h"

namespace kiln {
namespace {

KILN_ON_EACH_DEVICE(Noise);

// A wide soft shadow, so that every pixel is noisy.
TestScene shaded_floor() {
  TestScene scene;
  scene.add(quad(), diffuse(0.8f));
  scene.add(ball(), diffuse(0.5f), {at(2.5f, 0, 2, 1.4f)});
  scene.set_world(1);
  scene.settings.width = scene.settings.height = 128;
  scene.settings.samples = 16;
  return scene;
}

std::vector<float> reds_of(Session& session, const TestScene& scene) {
  const std::vector<float> rgba = result_of(session, scene).passes.at("Combined");
  std::vector<float> reds;
  for (size_t i = 0; i < rgba.size(); i += 4) reds.push_back(rgba[i]);
  return reds;
}

TEST_P(Noise, ThatIsBlueHasTheSameMeanAndFewerBlotches) {
  TestScene scene = shaded_floor();
  const auto mean_and_blotches = [&] {
    std::vector<double> blocks(256);
    double total = 0;
    for (const uint32_t seed : {1, 2}) {
      scene.settings.seed = seed;
      const std::vector<float> reds = reds_of(*session, scene);
      for (size_t i = 0; i < reds.size(); ++i) {
        blocks[i / 1024 * 16 + i % 128 / 8] += seed == 1 ? reds[i] : -reds[i];
        total += reds[i];
      }
    }
    return std::pair(total, std::inner_product(blocks.begin(), blocks.end(), blocks.begin(), 0.0));
  };
  const auto [white_mean, white_blotches] = mean_and_blotches();
  scene.settings.blue_noise = true;
  const auto [blue_mean, blue_blotches] = mean_and_blotches();
  EXPECT_NEAR(blue_mean / white_mean, 1, 0.002);
  EXPECT_LT(blue_blotches / white_blotches, 0.75);
}

TEST_P(Noise, DriftsInAShareOfThePixels) {
  TestScene scene = shaded_floor();
  scene.settings.blue_noise = true;
  const auto changed_between = [&](float from, float to) {
    scene.settings.noise_drift = from;
    const std::vector<float> before = reds_of(*session, scene);
    scene.settings.noise_drift = to;
    const std::vector<float> after = reds_of(*session, scene);
    return std::inner_product(before.begin(), before.end(), after.begin(), 0.0, std::plus(),
                              [](float one, float other) { return std::abs(one - other) > 1e-5f; });
  };
  const double all = changed_between(0, 1);
  EXPECT_GT(all, 128 * 128 / 2);
  for (const float from : {0.0f, 0.875f, -0.125f, -3.5f, 100000.75f})
    EXPECT_NEAR(changed_between(from, from + 0.25f) / all, 0.25, 0.06) << from;
}

TEST_P(Noise, DoesNotDependOnTheTiles) {
  TestScene scene = busy_scene();
  scene.settings.blue_noise = true;
  scene.settings.noise_drift = 2.5f;
  const Result whole = result_of(*session, scene);
  scene.settings.tile_size = 13;
  EXPECT_TRUE(same_passes(whole, result_of(*session, scene)));
}

}  // namespace
}  // namespace kiln
