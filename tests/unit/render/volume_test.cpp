// Textured volumes whose pictures are known.

#include <gmock/gmock.h>

#include <cmath>

#include "tests/unit/render/test_scene.h"

namespace kiln {
namespace {

// The shader's density is that between two heights, and 0 elsewhere.
std::string layer(float from, float to, float density,
                  const std::string& shader = "VolumeAbsorption",
                  const std::string& inputs = value("Color", 0)) {
  const auto math = [](const std::string& operation, const std::string& operands) {
    return node("Math", operands, R"("operation": ")" + operation + '"');
  };
  const bool glows = shader == "Emission";
  std::string graph =
      graph_of({node("NewGeometry"), node("SeparateXYZ", link("Vector", 0, "Position")),
                math("COMPARE", link("Value", 1, "Z") + value("Value_001", (from + to) / 2) +
                                    value("Value_002", (to - from) / 2)),
                math("MULTIPLY", link("Value", 2, "Value") + value("Value_001", density)),
                node(shader, inputs + link(glows ? "Strength" : "Density", 3, "Value"))},
               glows ? "Emission" : "Volume");
  return graph.replace(graph.rfind("Surface"), 7, "Volume");
}

// The camera sees the middle of a ball of radius 4, before a white world.
TestScene ball_of(const std::string& graph) {
  TestScene scene;
  scene.settings.blender_version = 503;
  scene.settings.samples = 256;
  scene.set_world(1);
  scene.add(ball(), graph, {at(0, 0, 0, 4)});
  return scene;
}

KILN_ON_EACH_DEVICE(TexturedVolumes);

TEST_P(TexturedVolumes, DimByTheirDepthHoweverThinTheyAre) {
  for (const float thickness : {3.0f, 0.2f, 0.02f}) {
    const Picture picture = render(ball_of(layer(0.3f, 0.3f + thickness, 1.5f / thickness)));
    EXPECT_NEAR(picture.mean(), std::exp(-1.5), 0.01) << thickness;
    EXPECT_THAT(picture.warnings, testing::IsEmpty());
  }
}

TEST_P(TexturedVolumes, AreTooClearWhereTheyAreThinnerThanBiasedSteps) {
  TestScene scene = ball_of(layer(0.3f, 0.31f, 150));
  scene.settings.volume_biased = true;
  EXPECT_GT(render(scene).mean(), 0.95);
}

TEST_P(TexturedVolumes, ShadowByTheirDepth) {
  TestScene scene = ball_of(layer(2, 2.05f, 20));
  scene.world.material = scene::kNoId;
  scene.camera.clip_start = 9;
  scene.settings.max_bounces = 0;
  scene.add(quad(), diffuse(1));
  scene::Light sun;
  sun.type = scene::LightType::Sun;
  sun.strength = {1, 1, 1};
  sun.sun_angle = 0;
  scene.add(sun, scene::kIdentity);
  EXPECT_NEAR(render(scene).mean() * std::numbers::pi, std::exp(-1.0), 0.01);
}

TEST_P(TexturedVolumes, GlowByTheirDepth) {
  EXPECT_NEAR(render(ball_of(layer(-1, -0.9f, 20, "Emission", value("Color", 1)))).mean(), 3, 0.02);
}

TEST_P(TexturedVolumes, ThatAbsorbNothingVanishUnderAnEvenSky) {
  TestScene scene = ball_of(layer(-0.5f, 0.5f, 3, "VolumeScatter", value("Color", 1)));
  scene.settings.volume_bounces = scene.settings.max_bounces = 500;
  scene.settings.transparent_bounces = 500;
  scene.settings.samples = 32;
  EXPECT_NEAR(render(scene).mean(), 1, 0.015);
}

TEST_P(TexturedVolumes, InTheWorldDimNearAndFar) {
  for (const float distance : {2.0f, 3000.0f}) {
    TestScene scene;
    scene.settings.blender_version = 503;
    scene.camera.clip_end = 1e5f;
    scene.world.material = scene.add_material(layer(-1.3f * distance, -distance, 2 / distance));
    scene.add(quad(), emission(1), {at(0, 0, -2 * distance, 2)});
    EXPECT_NEAR(render(scene).mean(), std::exp(-0.6), 0.015) << distance;
  }
}

TEST_P(TexturedVolumes, AsDenseAsASolidAreOpaqueAndWarn) {
  TestScene scene = ball_of(layer(-1, 1, 1e8f));
  scene.settings.samples = 1;
  const Picture picture = render(scene);
  EXPECT_LT(picture.mean(), 1e-6);
  EXPECT_THAT(picture.warnings, testing::ElementsAre(testing::HasSubstr("very dense")));
}

TEST_P(TexturedVolumes, FollowAnEditOfTheirMaterialOrTheirPlace) {
  TestScene scene = ball_of(layer(0, 0.1f, 10));
  scene.settings.samples = 8;
  render(scene);
  const scene::Id id = scene.objects.begin()->first;
  TestScene::edit(scene.materials, id, [](auto& one) { one.graph = layer(2, 2.1f, 10); });
  Session fresh(GetParam()), other(GetParam());
  EXPECT_TRUE(same_picture(render(scene), kiln::render(fresh, scene)));
  TestScene::edit(scene.objects, id, [](auto& one) { one.transforms = {at(0, 0, 1, 4)}; });
  EXPECT_TRUE(same_picture(render(scene), kiln::render(other, scene)));
}

}  // namespace
}  // namespace kiln
