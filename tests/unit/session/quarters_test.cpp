// The parts of a picture that the film keeps for the denoiser. The test's own changes nothing.

#include "tests/unit/base/scratch_folder.h"
#include "tests/unit/session/scenes.h"

namespace kiln {
namespace {

struct Quartered : Result {
  using Result::Result;

  bool denoise_quarters(const film::DenoiseQuarters& quarters) override {
    pixel_samples = quarters.samples;
    if (quarters.is_on_gpu) return has_denoiser;
    const size_t values = size_t{3} * quarters.width * quarters.height;
    color.assign(quarters.color, quarters.color + values);
    albedo.assign(quarters.albedo, quarters.albedo + values);
    normal.assign(quarters.normal, quarters.normal + values);
    return has_denoiser;
  }

  const std::vector<float>& pass(std::string_view name) const {
    return passes.at(std::string(name));
  }
  float weight_at(uint32_t x, uint32_t y) const {
    return pass(kQuartersPart)[4 * (y * width + x) + 3];
  }
  float quarter_at(const std::vector<float>& picture, uint32_t x, uint32_t y) const {
    return picture[size_t{3} * (y * 2 * width + x)];
  }

  bool has_denoiser = true;
  uint32_t pixel_samples = 0;
  std::vector<float> color, albedo, normal;
};

Quartered quartered(Session& session, const scene::Scene& scene, RenderOptions options = {},
                    bool has_denoiser = true) {
  Quartered result(scene.settings);
  result.has_denoiser = has_denoiser;
  options.quarters = options.catcher_parts = true;
  session.render(scene, options, result, {});
  return result;
}

testing::AssertionResult quarters_add_up_to(const Quartered& result, std::string_view whole) {
  const std::vector<float>&found = result.pass(kQuartersPart), &expected = result.pass(whole);
  for (size_t i = 0; i < found.size(); ++i) {
    if (i % 4 != 3 && !(std::abs(found[i] - expected[i]) <= 1e-4f * expected[i] + 1e-6f))
      return testing::AssertionFailure() << i << ": " << found[i] << " and " << expected[i];
  }
  return testing::AssertionSuccess();
}

TestScene catcher_scene() {
  TestScene scene;
  TestScene::edit(scene.objects, scene.add(quad(), diffuse(0.8f)),
                  [](scene::Object& floor) { floor.shadow_catcher = true; });
  scene.add(ball(), diffuse(0.5f), {at(0, 0, 0.5f, 0.4f)});
  scene.set_world(1);
  scene.settings.samples = 16;
  return scene;
}

// A pixel's quarters add up to it only if its samples stay inside it.
TestScene box_filtered(TestScene scene) {
  scene.settings.filter = scene::PixelFilter::Box;
  scene.settings.filter_width = 1;
  return scene;
}

void use_default_filter(TestScene& scene) {
  scene.settings.filter = scene::PixelFilter::BlackmanHarris;
  scene.settings.filter_width = 1.5f;
}

KILN_ON_EACH_DEVICE(Quarters);

TEST_P(Quarters, AddUpToThePictureInEveryVariantAndChangeNoPass) {
  TestScene scene = box_filtered(busy_scene());
  scene.settings.samples = 48;
  scene.settings.exposure = 2;
  scene.settings.blue_noise = true;
  scene.settings.adaptive_threshold = 0.2f;
  for (const char* passes : {"", R"([{"name": "Mist", "type": "mist"}])"}) {
    scene.settings.passes = passes;
    Quartered result = quartered(*session, scene);
    EXPECT_TRUE(quarters_add_up_to(result, "Combined"));
    result.passes.erase(std::string(kQuartersPart));
    EXPECT_TRUE(same_passes(result, result_of(*session, scene, {.denoising_guides = true})));
  }
}

TEST_P(Quarters, OfAWideFilterStayInTheirPixel) {
  TestScene scene = busy_scene();
  use_default_filter(scene);
  scene.settings.filter_width = 4;
  scene.settings.samples = 16;
  EXPECT_TRUE(quarters_add_up_to(quartered(*session, scene), "Combined"));
}

TEST_P(Quarters, WithoutASampleTakeTheWholePixel) {
  TestScene scene = box_filtered(busy_scene());
  scene.settings.samples = 1;
  EXPECT_TRUE(quarters_add_up_to(quartered(*session, scene), "Combined"));
}

TEST_P(Quarters, KeepAnEvenColourEvenWhereAllSamplesFellInOtherPixels) {
  TestScene scene;
  scene.set_world(0.7f);
  use_default_filter(scene);
  scene.settings.samples = scene.settings.sample_offset = 1;
  EXPECT_TRUE(quarters_add_up_to(quartered(*session, scene), "Combined"));
}

TEST_P(Quarters, ComeThroughThePixelFilterWithLessNoiseThanThePixels) {
  TestScene scene = busy_scene();
  use_default_filter(scene);
  scene.settings.samples = 1024;
  const Quartered converged = quartered(*session, scene);
  scene.settings.samples = 8;
  scene.settings.seed = 5;
  const Quartered noisy = quartered(*session, scene);
  const auto error_of = [&](const std::vector<float>& picture) {
    double total = 0;
    for (size_t i = 0; i < picture.size(); i += 4)
      total += kernel::square(picture[i] - converged.pass("Combined")[i]);
    return total;
  };
  EXPECT_LT(error_of(noisy.pass(kQuartersPart)), 0.8 * error_of(noisy.pass("Combined")));
  EXPECT_LT(error_of(converged.pass(kQuartersPart)), 0.03 * error_of(noisy.pass("Combined")));
}

TEST_P(Quarters, LeaveOutCatchersWhoseShadowsComeApart) {
  TestScene scene = catcher_scene();
  scene.settings.passes = R"([{"name": "Stored", "type": "denoised_quarters"}])";
  for (const bool is_transparent : {false, true}) {
    scene.settings.transparent_film = is_transparent;
    const Quartered result = quartered(*session, scene);
    EXPECT_TRUE(quarters_add_up_to(result, kUncaughtPart));
    EXPECT_EQ(result.pass("Stored")[3], is_transparent ? 1 : 0);
    EXPECT_EQ(result.passes.contains(std::string(kBackdropPart)), !is_transparent);
    EXPECT_LT(std::ranges::min(result.pass(kShadowsPart)), 0.9f);
  }
}

TEST_P(Quarters, AreStoredWithTheirWeightBesideTheCatchersParts) {
  TestScene scene = catcher_scene();
  const Quartered without = quartered(*session, scene);
  scene.settings.passes = R"([{"name": "Stored", "type": "denoised_quarters"},
                              {"name": "Objects", "type": "denoising_uncaught"},
                              {"name": "Shadows", "type": "denoising_shadows"}])";
  Quartered result = quartered(*session, scene);
  EXPECT_EQ(result.pass("Stored"), result.pass(kQuartersPart));
  EXPECT_EQ(result.pass("Objects"), result.pass(kUncaughtPart));
  EXPECT_EQ(result.pass("Shadows"), result.pass(kShadowsPart));
  for (const char* stored : {"Stored", "Objects", "Shadows"}) result.passes.erase(stored);
  EXPECT_TRUE(same_passes(result, without));
  scene.objects.clear();
  EXPECT_EQ(std::ranges::max(quartered(*session, scene).pass("Shadows")), 0);
}

TEST_P(Quarters, HaveNoWeightBesideAnotherTileOrWithoutADenoiser) {
  TestScene scene = catcher_scene();
  scene.settings.width = scene.settings.height = 128;
  scene.settings.samples = 1;
  scene.settings.tile_size = 64;
  const Quartered tiled = quartered(*session, scene);
  for (const uint32_t edge : {63, 64}) {
    EXPECT_EQ(tiled.weight_at(edge, 0), 0);
    EXPECT_EQ(tiled.weight_at(127, edge), 0);
  }
  EXPECT_EQ(tiled.weight_at(0, 127), 1);
  EXPECT_EQ(tiled.weight_at(64 + 24, 0), 0.5f);
  EXPECT_EQ(std::ranges::max(quartered(*session, scene, {}, false).pass(kQuartersPart)), 0);
}

TEST_P(Quarters, GoOnFromACheckpointAndAreTheSameOnSeveralDevices) {
  const ScratchFolder folder;
  const RenderOptions options = {.checkpoint_path = folder / "shot.checkpoint"};
  TestScene scene = busy_scene();
  use_default_filter(scene);
  scene.settings.samples = 6;
  quartered(*session, scene, options);
  scene.settings.samples = 16;
  const Quartered at_once = quartered(*session, scene);
  EXPECT_TRUE(same_passes(at_once, quartered(*session, scene, options)));
  if (GetParam() != "cpu") return;
  Session several("cpu,cpu,cpu");
  EXPECT_TRUE(same_passes(at_once, quartered(several, scene)));
}

TEST_P(Quarters, OfAnAnimationComeWithTheSamplesThatThePixelsTook) {
  const RenderOptions animated = {.motion_guide = true};
  TestScene scene = busy_scene();
  scene.settings.samples = 128;
  scene.settings.passes = R"([{"name": "Samples", "type": "sample_count"}])";
  EXPECT_EQ(quartered(*session, scene, animated).pixel_samples, 128);
  scene.settings.adaptive_threshold = 0.05f;
  EXPECT_EQ(quartered(*session, scene).pixel_samples, 128);
  const Quartered adaptive = quartered(*session, scene, animated);
  const std::vector<float>& shares = adaptive.pass("Samples");
  const double mean = 128 * std::reduce(shares.begin(), shares.end(), 0.0) / double(shares.size());
  EXPECT_LT(mean, 120);
  EXPECT_EQ(adaptive.pixel_samples, uint32_t(mean));
  if (GetParam() != "cpu") return;
  Session several("cpu,cpu,cpu");
  EXPECT_EQ(quartered(several, scene, animated).pixel_samples, uint32_t(mean));
}

// A quad's upper left corner lies at the centre of a pixel, so it fills one quarter of it. The
// pixel's mean joins each quarter's 16 samples, as a fifth of one.
TEST(QuartersOnTheHost, LieWhereTheirRaysWent) {
  TestScene scene;
  scene.settings.width = scene.settings.height = 3;
  scene.settings.filter = scene::PixelFilter::Box;
  scene.settings.filter_width = 1;
  scene.settings.samples = 64;
  scene.settings.sample_offset = 64;  // The very first sample lies at the centre.
  scene.add(quad(), diffuse(0.8f), {at(1, -1, 0)});
  scene.set_world(0);
  scene::Light sun;
  sun.type = scene::LightType::Sun;
  scene.add(sun, scene::kIdentity);
  Session session("cpu");
  const Quartered result = quartered(session, scene);
  for (const auto* picture : {&result.color, &result.albedo}) {
    const float full = result.quarter_at(*picture, 5, 0);
    ASSERT_GT(full, 0.1f);
    EXPECT_NEAR(result.quarter_at(*picture, 3, 2) / full, 16.05f / 16.2f, 0.003f);
    for (const auto& [x, y] : {std::pair(2U, 2U), {2, 3}, {3, 3}})
      EXPECT_NEAR(result.quarter_at(*picture, x, y) / full, 0.05f / 16.2f, 0.003f);
  }
  EXPECT_NEAR(result.normal[3 * (2 * 6 + 3) + 2], 16.05f / 16.2f, 0.003f);
}

// The lit pixel beside the quad's edge spills a ninth of its samples, and a dark one as many back.
TEST(QuartersOnTheHost, TakeTheSamplesOfTheirNeighbours) {
  TestScene scene;
  scene.settings.width = scene.settings.height = 4;
  use_default_filter(scene);
  scene.settings.samples = 1024;
  scene.add(quad(), diffuse(0.8f), {at(4, 0, 0, 4)});
  scene.set_world(0);
  scene::Light sun;
  sun.type = scene::LightType::Sun;
  scene.add(sun, scene::kIdentity);
  Session session("cpu");
  const Quartered result = quartered(session, scene);
  const float full = result.quarter_at(result.color, 7, 3);
  EXPECT_NEAR(result.quarter_at(result.color, 3, 3) / full, 0, 0.005f);
  EXPECT_NEAR(result.quarter_at(result.color, 4, 3) / full, 1, 0.005f);
  constexpr size_t kDarkPixel = 4 * (4 + 1);
  EXPECT_NEAR(result.pass("Combined")[kDarkPixel] / full, 0.12f, 0.01f);
  EXPECT_NEAR(result.pass(kQuartersPart)[kDarkPixel] / full, 0.09f, 0.01f);
}

}  // namespace
}  // namespace kiln
