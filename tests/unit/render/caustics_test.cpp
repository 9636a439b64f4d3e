#include <cmath>
#include <numbers>

#include "tests/unit/render/test_scene.h"

namespace kiln {
namespace {

constexpr float kIor = 1.5f;
constexpr double kLeaving = 0.2;  // The angle at which the light's way leaves the floor.

double refracted(double angle) { return std::asin(kIor * std::sin(angle)); }
double reach(double angle) { return std::tan(angle) + 2 * std::tan(refracted(angle)); }

// The camera sees a small patch of a white floor, from under a refracting sheet at z = 1. A lamp
// without size is 2 above that, and off to one side.
TestScene under_a_sheet(bool marks_the_lamp) {
  TestScene scene;
  scene.camera.clip_start = 9.5f;
  scene.camera.left = scene.camera.bottom = -0.01f;
  scene.camera.right = scene.camera.top = 0.01f;
  const scene::Id floor = scene.add(quad(), diffuse(1));
  scene::Mesh sheet = quad();
  sheet.normal_domain = scene::Domain::Point;
  sheet.normals = std::vector<scene::Vec3>(4, {0, 0, 1});
  const std::string inputs = value("Color", 1) + value("Roughness", 0) + value("IOR", kIor);
  const scene::Id caster =
      scene.add(sheet, graph_of({node("BsdfRefraction", inputs)}), {at(0, 0, 1)});
  TestScene::edit(scene.objects, floor, [](scene::Object& it) { it.receives_caustics = true; });
  TestScene::edit(scene.objects, caster, [](scene::Object& it) { it.casts_caustics = true; });
  scene::Light lamp;
  lamp.shadow_caustics = marks_the_lamp;
  scene.add(lamp, at(float(reach(kLeaving)), 0, 3));
  return scene;
}

KILN_ON_EACH_DEVICE(ShadowCaustics);

TEST_P(ShadowCaustics, BendAndSpreadALampsLight) {
  constexpr double kPi = std::numbers::pi, kStep = 1e-4;
  // A thin ring of directions at the floor, over the area that it meets across the lamp's light.
  const double ring = reach(kLeaving) * (reach(kLeaving + kStep) - reach(kLeaving));
  const double focus = std::sin(kLeaving) * kStep / (ring * std::cos(refracted(kLeaving)));
  EXPECT_NEAR(render(under_a_sheet(true)).mean(), 10 / (4 * kPi * kPi) * focus * std::cos(kLeaving),
              2e-4);
}

TEST_P(ShadowCaustics, NeedAMarkedLight) { EXPECT_EQ(render(under_a_sheet(false)).mean(), 0); }

TEST_P(ShadowCaustics, AreBlockedOnEitherSideOfTheCaster) {
  for (const float height : {0.7f, 2.0f}) {
    TestScene scene = under_a_sheet(true);
    scene.add(quad(), diffuse(0), {at(0, 0, height, 0.9f)});
    EXPECT_EQ(render(scene).mean(), 0) << height;
  }
}

}  // namespace
}  // namespace kiln
