// Pixel jitter, the pass that a viewport shows, and the Render Time pass.

#include "tests/unit/session/scenes.h"

namespace kiln {
namespace {

KILN_ON_EACH_DEVICE(Viewing);

TEST_P(Viewing, JitterTakesEachSampleAtOneOffset) {
  TestScene scene;
  scene.settings.width = scene.settings.height = 1;
  scene.add(quad(), emission(1), {at(0, 0, 0, 100)});
  scene.settings.shown_pass = "position";
  const auto offset = [&] {
    const Picture picture = render(scene);
    return std::array{(picture.pixels[0] + 1) / 2, (picture.pixels[1] + 1) / 2};
  };
  const auto is = [](float x, float y) {
    return testing::Pointwise(testing::FloatNear(1e-3f), std::array{x, y});
  };
  EXPECT_THAT(offset(), is(0.5f, 0.5f));
  scene.settings.jitter = scene::Jitter::Sequence;
  EXPECT_THAT(offset(), is(0.25f, -1 / 6.0f));
  scene.settings.jitter = scene::Jitter::Fixed;
  scene.settings.jitter_offset = {-0.4f, 0.3f};
  EXPECT_THAT(offset(), is(-0.4f, 0.3f));
}

TEST_P(Viewing, AShownPassIsThatPassAsColours) {
  for (const std::string type :
       {"normal", "mist", "denoising_depth", "diffuse_direct", "glossy_color"}) {
    TestScene scene = busy_scene();
    scene.settings.passes = R"([{"name": "Pass", "type": ")" + type + "\"}]";
    scene.settings.shown_pass = type;
    const Result result = result_of(*session, scene);
    const std::vector<float>&shown = result.passes.at("Combined"), &pass = result.passes.at("Pass");
    const size_t channels = pass.size() * 4 / shown.size();
    std::vector<float> expected(shown.size(), 1);
    for (size_t i = 0; i < shown.size(); ++i) {
      if (i % 4 < 3) expected[i] = pass[i / 4 * channels + i % 4 % channels];
    }
    EXPECT_NE(std::ranges::min(pass), std::ranges::max(pass)) << type;
    EXPECT_THAT(shown, testing::Pointwise(testing::FloatNear(1e-4f), expected)) << type;
  }
}

TEST_P(Viewing, APassWithoutColoursCannotBeShown) {
  TestScene scene;
  scene.settings.shown_pass = "cryptomatte_object";
  EXPECT_THAT([&] { render(scene); }, fails_with(testing::HasSubstr("cannot be shown")));
}

TEST_P(Viewing, RenderTimeFollowsTheRaysOfEachPixel) {
  TestScene scene;
  scene.settings.passes = R"([{"name": "Time", "type": "render_time"}])";
  scene.add(quad(), diffuse(1), {at(1, 0, 0)});
  const std::vector<float> times = result_of(*session, scene).passes.at("Time");
  EXPECT_GT(times[0], 0);
  EXPECT_FLOAT_EQ(times[23], 2 * times[0]);  // Its paths bounce once.
}

}  // namespace
}  // namespace kiln
