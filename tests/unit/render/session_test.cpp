#include <gmock/gmock.h>

#include <cmath>

#include "engine/base/error.h"
#include "engine/schedule/wavefront.h"
#include "tests/system/system.h"
#include "tests/unit/render/test_scene.h"

namespace kiln {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

KILN_ON_EACH_DEVICE(Rendering);

TEST_P(Rendering, TilesAddUpToTheWholeFrame) {
  TestScene scene = busy_scene();
  const Picture whole = render(scene);
  EXPECT_GT(whole.mean(), 0.2);
  scene.settings.tile_size = 13;
  EXPECT_TRUE(same_picture(whole, render(scene)));
}

TEST_P(Rendering, ABorderIsThatPartOfTheFrame) {
  TestScene scene = busy_scene();
  Picture expected = render(scene);
  scene.settings.border = {7, 5, 22, 9};
  for (size_t i = 0; i < expected.pixels.size(); ++i) {
    if (i / 4 % expected.width - 7 >= 22 || i / 4 / expected.width - 5 >= 9) expected.pixels[i] = 0;
  }
  EXPECT_TRUE(same_picture(expected, render(scene)));
}

TEST_P(Rendering, SampleRangesAddUpAndSeedsDiffer) {
  TestScene scene = busy_scene();
  const Picture whole = render(scene, {.picture_interval = -1});
  scene.settings.samples /= 2;
  Picture joined = render(scene);
  scene.settings.sample_offset = scene.settings.samples;
  const Picture second = render(scene);
  for (size_t i = 0; i < joined.pixels.size(); ++i)
    joined.pixels[i] = (joined.pixels[i] + second.pixels[i]) / 2;
  EXPECT_TRUE(same_picture(whole, joined));
  scene.settings.seed = 1;
  EXPECT_FALSE(same_picture(second, render(scene)));
}

void shear(TestScene& scene, scene::Id id) {
  TestScene::edit(scene.meshes, id, [](scene::Mesh& mesh) {
    std::vector<scene::Vec3> positions(mesh.positions.begin(), mesh.positions.end());
    for (scene::Vec3& position : positions) position[0] += 0.3f + 0.03f * position[1];
    mesh.positions = std::move(positions);
  });
}

// A refitted tree orders its emitters otherwise than a new one, so the noise differs.
TEST_P(Rendering, TheLightOfAGlowingMeshFollowsItsDeformation) {
  TestScene scene;
  scene.settings.width = scene.settings.height = 8;
  scene.settings.samples = 512;
  scene.add(quad(), diffuse(0.8f), {at(0, 0, 0, 3)});
  const scene::Id glowing = scene.add(ball(), emission(4), {at(2, 0, 1, 0.9f)});
  for (int edit = 0; edit < 4; ++edit) {
    Session fresh(GetParam());
    const double expected = kiln::render(fresh, scene, {.interactive = true}).mean();
    EXPECT_NEAR(render(scene, {.interactive = true}).mean(), expected, 0.02 * expected) << edit;
    shear(scene, glowing);
  }
}

TEST_P(Rendering, AfterEachEditThePictureIsThatOfAFreshSession) {
  using Edit = std::function<void(TestScene&)>;
  const auto set_graph = [](scene::Id id, const std::string& graph) -> Edit {
    return [=](TestScene& s) {
      TestScene::edit(s.materials, id, [&](scene::Material& m) { m.graph = graph; });
    };
  };
  const Edit deform = [](TestScene& s) {
    for (const scene::Id id : {1, 3, 4}) shear(s, id);
  };
  const std::vector<Edit> edits = {
      [](TestScene& s) { s.camera.to_world = at(0.2f, 0, 10); },
      set_graph(1, diffuse(0.2f)),
      set_graph(2, emission(3)),
      set_graph(1, graph_of({node("TexChecker", value("Color1", 1) + value("Scale", 2.3f)),
                             node("BsdfDiffuse", link("Color", 0, "Color"))})),
      set_graph(7, emission(0.4f)),
      [](TestScene& s) {
        TestScene::edit(s.objects, 2,
                        [](scene::Object& o) { o.transforms = {at(0, 0, 0.5f, 0.2f)}; });
      },
      deform,
      deform,  // From the second on, the tree is refitted.
      deform,
      [](TestScene& s) { s.meshes[3] = std::make_shared<const scene::Mesh>(quad()); },
      [](TestScene& s) {
        TestScene::edit(s.lights, 6, [](scene::Light& l) { l.strength = {5, 5, 90}; });
      },
      [](TestScene& s) { s.objects.erase(5); },
      [](TestScene& s) {
        for (const float x : {-0.7f, -0.2f, 0.3f, 0.8f})
          s.add(ball(), diffuse(0.9f), {at(x, 0, 1, 0.2f)});
      },
      [](TestScene& s) { s.settings.filter_width = 3; },
  };
  for (const bool interactive : {true, false}) {
    TestScene scene = busy_scene();
    scene.settings.samples = 2;
    Picture before = render(scene, {.interactive = interactive});
    for (size_t i = 0; i < edits.size(); ++i) {
      edits[i](scene);
      const Picture after = render(scene, {.interactive = interactive});
      Session fresh(GetParam());
      EXPECT_TRUE(same_picture(after, kiln::render(fresh, scene, {.interactive = interactive})))
          << "edit " << i;
      EXPECT_FALSE(same_picture(after, before)) << "edit " << i;
      before = after;
    }
  }
}

TEST_P(Rendering, AnEditRedoesOnlyWhatItTouches) {
  TestScene scene = busy_scene();
  const auto steps = [&] {
    RenderListener silent;
    std::vector<std::string> names;
    for (const NamedTime& step :
         session->render(scene, {.interactive = true, .sample_limit = 1}, silent, {}).preparation)
      names.push_back(step.name);
    return names;
  };
  steps();
  scene.camera.to_world = at(1, 0, 10);
  EXPECT_THAT(steps(), testing::IsEmpty());
  TestScene::edit(scene.materials, 1,
                  [](scene::Material& material) { material.graph = diffuse(0.1f); });
  EXPECT_THAT(steps(), testing::ElementsAre("Compiling materials"));
  const auto moved = [&](bool is_lamp) {
    const auto found = std::ranges::find_if(scene.objects, [&](const auto& entry) {
      return (entry.second->light != scene::kNoId) == is_lamp;
    });
    TestScene::edit(scene.objects, found->first,
                    [](scene::Object& object) { object.transforms = {at(0, 0.1f, 0)}; });
    return steps();
  };
  EXPECT_THAT(moved(true), testing::Contains("Building the light tree"));
  EXPECT_THAT(moved(false), testing::Not(testing::Contains("Building the light tree")));
}

TEST_P(Rendering, ACancelledRenderThrowsAndTheNextOneIsWhole) {
  struct Canceller : RenderListener {
    std::stop_source source;
    int reports_left = 0;
    void on_progress(const Progress&) override {
      if (reports_left-- == 0) source.request_stop();
    }
  };
  const TestScene scene = busy_scene();
  const Picture expected = render(scene);
  for (int reports = 0; reports < 7; ++reports) {
    session->release();
    Canceller canceller;
    canceller.reports_left = reports;
    EXPECT_THAT([&] { session->render(scene, {}, canceller, canceller.source.get_token()); },
                ThrowsMessage<Error>(HasSubstr("cancelled")));
    EXPECT_TRUE(same_picture(expected, render(scene)));
  }
}

TEST_P(Rendering, EmptyAndFlattenedThingsRender) {
  TestScene scene;
  EXPECT_EQ(render(scene).mean(), 0);
  scene.add(scene::Mesh{}, emission(5));
  scene.add(ball(), emission(5), {at(0, 0, 0, 0)});
  scene.add(ball(), emission(5), {});
  scene.add(ball(), emission(1), {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0}});
  for (const bool interactive : {false, true})
    EXPECT_NEAR(render(scene, {.interactive = interactive}).mean(), std::numbers::pi / 4, 0.01);
}

TEST_P(Rendering, WhatDiffersFromCyclesIsNamed) {
  TestScene scene;
  scene.add(quad(), graph_of({node("FromTheFuture"),
                              node("TexImage", link("Vector", 0, "Vector"), R"("image": 9)"),
                              node("Emission", link("Color", 1, "Color"))},
                             "Emission"));
  scene::Image image;
  image.path = "/no/such/file.png";
  scene.images[9] = std::make_shared<const scene::Image>(image);
  const Picture picture = render(scene);
  EXPECT_THAT(picture.warnings,
              testing::UnorderedElementsAre(
                  testing::AllOf(HasSubstr("Material 1"), HasSubstr("FromTheFuture")),
                  HasSubstr("/no/such/file.png")));
  EXPECT_NEAR(picture.mean(0) - picture.mean(1), 1, 1e-5);
}

TEST_P(Rendering, GuidesShowTheSurfaceBehindClearGlass) {
  struct Guides : RenderListener {
    float albedo = 0, normal_z = 0;
    void on_tile(const Tile& tile) override {
      albedo = tile.passes.at(1).values[0];
      normal_z = tile.passes.at(2).values[2];
    }
  } guides;
  TestScene scene;
  scene.add(quad(), diffuse(0.3f), {at(0, 0, 0, 5)});
  scene.add(quad(), graph_of({node("BsdfRefraction", value("Color", 1))}), {at(0, 0, 1, 5)});
  session->render(scene, {.denoising_guides = true}, guides, {});
  EXPECT_NEAR(guides.albedo, 0.3, 1e-4);
  EXPECT_NEAR(guides.normal_z, 1, 1e-4);
}

TEST(Devices, CpuEqualsCudaWithinNoise) {
  if (const std::string reason = why_not("cuda"); !reason.empty()) GTEST_SKIP() << reason;
  TestScene scene = busy_scene();
  scene.settings.samples = 256;
  Session cpu("cpu");
  Session cuda("cuda");
  const auto distance = [](const Picture& a, const Picture& b) {
    double total = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) total += std::abs(a.pixels[i] - b.pixels[i]);
    return total;
  };
  for (const bool interactive : {false, true}) {
    scene.settings.seed = 0;
    const Picture on_cpu = render(cpu, scene, {.interactive = interactive});
    const Picture on_cuda = render(cuda, scene, {.interactive = interactive});
    scene.settings.seed = 1;
    // Both follow the same random numbers, so they differ by far less than another seed does.
    EXPECT_LT(distance(on_cpu, on_cuda), distance(on_cpu, render(cpu, scene)) / 4);
    EXPECT_NEAR(on_cuda.mean() / on_cpu.mean(), 1, 0.002);
  }
}

TEST(Devices, GeneratedCodeGivesTheInterpretersPictureOnCuda) {
  if (const std::string reason = why_not("cuda"); !reason.empty()) GTEST_SKIP() << reason;
  TestScene scene = busy_scene();
  scene.settings.samples = 256;
  const auto shaded = [&](const char* tier) {
    set_variable("KILN_SHADING", tier);
    Session session("cuda");
    const Picture picture = render(session, scene);
    set_variable("KILN_SHADING", "");
    return picture;
  };
  const Picture interpreted = shaded("interpreted");
  EXPECT_THAT(shaded("generated").pixels,
              testing::Pointwise(testing::FloatNear(0.02f), interpreted.pixels));
}

TEST(Devices, NamesAreReadAsPeopleTypeThem) {
  EXPECT_EQ(choose_device(" CPU\n").info.id, "cpu");
  EXPECT_THAT(why_not("metal"), HasSubstr("Unknown device \"metal\""));
  EXPECT_THAT(why_not("cuda:"), HasSubstr("Unknown device"));
  EXPECT_THAT(why_not("cuda:99"), HasSubstr("\"cuda:99\" cannot be used"));
  const DeviceChoice automatic = choose_device("auto");
  EXPECT_EQ(automatic.why_cpu.empty(), automatic.info.id != "cpu");
}

TEST(Pacing, WavesShrinkUntilTheyAreShort) {
  EXPECT_EQ(paced_wave_size(1000000, 0.001, 2000000), 2000000);
  EXPECT_LT(paced_wave_size(1000000, 1.0, 2000000), 100000);
  EXPECT_GT(paced_wave_size(1000, 1000, 2000000), 0);
}

// As in a heavy volume, where one ray takes longer than a wave should.
TEST(Pacing, WavesStayLargeWhereShrinkingThemSavesNoTime) {
  for (const double slowest_path : {0.07, 0.2}) {
    uint32_t paths = 250000;
    const auto seconds = [&] { return slowest_path + paths * 1e-7; };
    for (int wave = 0; wave < 200; ++wave) paths = paced_wave_size(paths, seconds(), 2000000);
    EXPECT_GT(paths, 100000);
    EXPECT_LT(seconds(), 0.5);
  }
}

TEST(Pacing, AWaveAtMostDoubles) { EXPECT_EQ(paced_wave_size(1000, 1e-6, 2000000), 2000); }

// One path for each pixel is started at once, so only the waves show that the work goes on.
TEST_P(Rendering, ProgressCountsTheWavesOfALongTailOfBounces) {
  struct Watcher : RenderListener {
    void on_progress(const Progress& progress) override { waves = progress.waves; }
    uint64_t waves = 0;
  } watcher;
  TestScene scene;
  scene.add(ball(), diffuse(1), {at(0, 0, 0, 20)});
  scene.settings.width = scene.settings.height = 4;
  scene.settings.samples = 1;
  scene.settings.max_bounces = scene.settings.diffuse_bounces = scene.settings.min_bounces = 200;
  session->render(scene, {}, watcher, {});
  EXPECT_GT(watcher.waves, 100);
}

}  // namespace
}  // namespace kiln
