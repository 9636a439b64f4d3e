#include "engine/scene/limits.h"
#include "engine/shader/link.h"
#include "engine/shader/source.h"
#include "tests/unit/session/scenes.h"

namespace kiln {
namespace {

using testing::HasSubstr;

KILN_ON_EACH_DEVICE(Frames);

// In a run, an object that appears late has a later id than in that frame alone.
TEST_P(Frames, DoNotDependOnTheOrderInWhichObjectsCame) {
  const auto lit_by = [&](const std::vector<int>& order) {
    TestScene scene;
    scene.settings.samples = 4;
    scene.add(quad(), diffuse(0.5f), {at(0, 0, 0, 3)});
    for (const int number : order) {
      scene::Light sun;
      sun.type = scene::LightType::Sun;
      sun.strength = {0, 0, 0};
      sun.strength[number] = 1;
      TestScene::edit(scene.objects, scene.add(sun, scene::kIdentity), [&](scene::Object& object) {
        object.name = "Sun " + std::to_string(number);
      });
    }
    return result_of(*session, scene);
  };
  EXPECT_TRUE(same_passes(lit_by({0, 1, 2}), lit_by({2, 0, 1})));
}

TEST_P(Frames, KeepAllThatACameraMoveLeavesAlone) {
  TestScene scene = poster_scene(16);
  scene.settings.samples = 1;
  const RenderStatistics first = result_of(*session, scene).statistics;
  EXPECT_FALSE(first.preparation.empty());
  scene.camera.to_world = at(0.1f, 0, 10);
  const RenderStatistics second = result_of(*session, scene).statistics;
  EXPECT_TRUE(second.preparation.empty());
  EXPECT_EQ(second.peak_device_bytes, first.peak_device_bytes);
}

TEST_P(Frames, StopEachTileAtTheTimeLimit) {
  struct : RenderListener {
    void on_tile(const Tile& tile) override {
      if (tile.finished) samples.push_back(tile.samples);
    }
    std::vector<uint32_t> samples;
  } tiles;
  TestScene scene = busy_scene();
  scene.settings.samples = scene::kMaxSamples;
  scene.settings.tile_size = 24;
  scene.settings.time_limit = 0.05f;
  EXPECT_GE(session->render(scene, {}, tiles, {}).render_seconds, 4 * 0.05);
  EXPECT_THAT(tiles.samples, testing::AllOf(testing::SizeIs(4), testing::Each(testing::Gt(0))));
}

TEST_P(Frames, OfAViewportAreOneTileUpToItsLimit) {
  TestScene scene;
  scene.set_world(1);
  scene.settings.samples = 1;
  scene.settings.width = 9000;
  scene.settings.height = 4;
  const Result wide = result_of(*session, scene, {.interactive = true});
  EXPECT_EQ(wide.tiles, 1);
  EXPECT_THAT(wide.passes.at("Combined"), testing::Each(testing::FloatEq(1)));
  scene.settings.height = 20000;
  EXPECT_THAT([&] { result_of(*session, scene, {.interactive = true}); },
              fails_with(HasSubstr("viewport: 180000000 pixels are more than the limit")));
}

TEST(Limits, TooManyInstancesInAllAreRefusedBeforeAnyWork) {
  TestScene scene;
  const scene::Id first = scene.add(quad(), diffuse(1), std::vector(1 << 16, scene::kIdentity));
  for (scene::Id id = 1; id <= scene::kMaxInstances >> 16; ++id)
    scene.objects[first + id] = scene.objects[first];
  Session session("cpu");
  EXPECT_THAT([&] { result_of(session, scene); },
              fails_with(HasSubstr("134283264 instances are more than the limit of 134217728")));
}

TEST(Names, NeverReachGeneratedSource) {
  const auto source_with = [](const std::string& name) {
    scene::Material material;
    material.name = name;
    material.graph = graph_of({R"({"type": "ShaderNodeAttribute", "name": ")" + name +
                                   R"(", "properties": {"attribute_name": ")" + name + R"("}})",
                               node("BsdfDiffuse", link("Color", 0, "Color"))});
    const shader::CompiledMaterial compiled = shader::compile(material, 503);
    EXPECT_THAT(compiled.resources.attributes,
                testing::Contains(testing::Field(&shader::AttributeKey::name, name)));
    return shader::generate_source(compiled.surface.shape, kernel::ShadingVariant::Full);
  };
  EXPECT_EQ(source_with("*/ #error $(id) `id` %s"), source_with("Plain"));
}

}  // namespace
}  // namespace kiln
