// Bakes whose texels are known.

#include <gmock/gmock.h>

#include <cmath>

#include "engine/base/error.h"
#include "engine/scene/validate.h"
#include "tests/unit/render/test_scene.h"

namespace kiln {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// Three texels: one on each triangle of a grey quad at z = 2, and one on nothing.
TestScene bake_of(scene::BakeType type, uint32_t contributions = scene::kAllContributions) {
  TestScene scene;
  scene.settings.width = 3;
  scene.settings.height = 1;
  scene.settings.samples = 1024;
  scene.set_world(2);
  scene.bake.object = scene.add(quad(), diffuse(0.25f), {at(0, 0, 2)});
  scene.bake.type = type;
  scene.bake.contributions = contributions;
  scene.bake.triangles = {0, 1, UINT32_MAX};
  scene.bake.weights = {{0.25f, 0.5f}, {0.5f, 0.25f}, {0, 0}};
  return scene;
}

KILN_ON_EACH_DEVICE(Bakes);

TEST_P(Bakes, FindTheirTexelsAndLeaveEmptyOnesClear) {
  const Picture picture = render(bake_of(scene::BakeType::Position));
  EXPECT_THAT(picture.pixels, testing::Pointwise(testing::FloatNear(1e-3f),
                                                 std::vector<float>{0.5f, -0.5f, 2, 1, -0.5f, 0, 2,
                                                                    1, 0, 0, 0, 0}));
}

TEST_P(Bakes, SplitLightFromColour) {
  const auto texel = [&](uint32_t contributions) {
    return render(bake_of(scene::BakeType::Diffuse, contributions)).at(0, 0);
  };
  EXPECT_NEAR(texel(scene::kColor), 0.25, 1e-3);
  EXPECT_NEAR(texel(scene::kDirect), 2, 0.02);
  EXPECT_NEAR(texel(scene::kDirect | scene::kColor), 0.5, 0.005);
  EXPECT_EQ(texel(scene::kIndirect), 0);
  EXPECT_NEAR(render(bake_of(scene::BakeType::Combined)).at(1, 0), 0.5, 0.005);
}

TEST_P(Bakes, SeeWhatOccludesATexel) {
  TestScene scene = bake_of(scene::BakeType::AmbientOcclusion);
  scene.add(ball(), diffuse(0), {at(0.5f, -0.5f, 4)});
  EXPECT_NEAR(render(scene).at(0, 0), 0.75, 0.02);  // It covers a quarter of the projected sky.
}

TEST_P(Bakes, NameWhatIsWrongWithThem) {
  const auto fails = [&](const auto& spoil, const char* words) {
    TestScene scene = bake_of(scene::BakeType::Combined);
    spoil(scene);
    EXPECT_THAT([&] { render(scene::validated(scene::Scene(scene))); },
                ThrowsMessage<Error>(HasSubstr(words)));
  };
  fails([](TestScene& scene) { scene.bake.triangles = {0, 2, 0}; }, "triangle");
  fails([](TestScene& scene) { scene.bake.object = 77; }, "77");
  fails([](TestScene& scene) { scene.settings.width = 4; }, "texels");
  fails([](TestScene& scene) { scene.bake.weights = {{0, 0}, {NAN, 0}, {0, 0}}; }, "not finite");
}

}  // namespace
}  // namespace kiln
