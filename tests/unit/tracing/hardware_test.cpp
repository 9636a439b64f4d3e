// Whole renders with OptiX against the same in software. Both take the same paths, so the pictures
// differ only where a ray rounds the other way.

#include <gmock/gmock.h>

#include "engine/diagnostics/tuner.h"
#include "engine/optix/top_level.h"
#include "engine/scene/matrix.h"
#include "kernel/hardware/micromaps.h"
#include "tests/system/system.h"
#include "tests/unit/tracing/hardware.h"

namespace kiln {
namespace {

constexpr scene::Id kLeaf = 100;

struct Rendered {
  Picture picture;
  RayTally tally;

  double any_hits_of_a_ray() const { return double(tally.any_hits) / double(tally.rays); }
  double traversals_of_a_ray() const { return double(tally.traversals) / double(tally.rays); }
};

class CudaHardware : public testing::Test {
 protected:
  void SetUp() override {
    static const std::string kWhyNot = why_no_hardware();
    if (!kWhyNot.empty()) GTEST_SKIP() << kWhyNot;
    restart("off");
  }
  void TearDown() override { set_variable("KILN_MICROMAPS", ""); }

  void restart(const char* micromaps) {
    hardware_.reset();
    set_variable("KILN_MICROMAPS", micromaps);
    hardware_.emplace("cuda", 0, Tracing::Hardware);
  }

  static Rendered render_with(Session& session, const scene::Scene& scene, bool interactive) {
    Rendered made;
    made.picture.width = scene.settings.width;
    made.picture.pixels.resize(size_t{4} * scene.settings.width * scene.settings.height);
    const RenderStatistics statistics =
        session.render(scene, {.interactive = interactive, .counts_rays = true, .interprets = true},
                       made.picture, {});
    made.tally = statistics.rays;
    EXPECT_EQ(statistics.hardware_tracing, made.tally.rays > 0);
    return made;
  }

  Rendered expect_as_in_software(const scene::Scene& scene, bool interactive = false) {
    Session software("cuda", 0, Tracing::Software);
    const Rendered expected = render_with(software, scene, interactive);
    Rendered found = render_with(*hardware_, scene, interactive);
    EXPECT_GT(found.tally.rays, 0U);
    EXPECT_THAT(found.picture.warnings, testing::IsEmpty());
    EXPECT_LT(compiler::picture_difference(colours_of(expected.picture), colours_of(found.picture)),
              0.002);
    return found;
  }

 private:
  static std::vector<float> colours_of(const Picture& picture) {
    std::vector<float> colours;
    for (size_t i = 0; i < picture.pixels.size(); ++i) {
      if (i % 4 != 3) colours.push_back(picture.pixels[i]);
    }
    return colours;
  }

  std::optional<Session> hardware_;
};

// A floor under a lamp and a glowing square, seen at a slant.
TestScene stage() {
  TestScene scene;
  scene.settings.width = scene.settings.height = 32;
  scene.settings.samples = 16;
  scene.camera.to_world = scene::compose({0, -5, 5.2f}, {0.7854f, 0, 0}, {1, 1, 1});
  scene.add(quad(), diffuse(0.7f), {at(0, 0, 0, 4)});
  scene.add(quad(), emission(6), {scene::compose({1.5f, 0, 2}, {0.2f, 0.7f, 0}, {0.4f, 0.4f, 1})});
  scene::Light lamp;
  lamp.radius = 0.1f;
  lamp.strength = {60, 50, 40};
  scene.add(lamp, at(-0.3f, 0.2f, 2.5f));
  return scene;
}

void set_leaf(TestScene& scene, float radius) {
  constexpr uint32_t kSide = 256;
  std::vector<uint8_t> bytes(size_t{4} * kSide * kSide, 200);
  for (uint32_t i = 0; i < kSide * kSide; ++i) {
    const uint32_t row = i / kSide;
    const float reach = std::hypot(float(i % kSide) / kSide - 0.4f, float(row) / kSide - 0.55f);
    bytes[4 * i + 3] = uint8_t(255 * kernel::saturate((radius - reach) * 30));
  }
  scene::Image image;
  image.name = "Leaf";
  image.width = image.height = kSide;
  image.bytes = std::move(bytes);
  scene.images[kLeaf] = share(std::move(image));
}

// Layers of cards, each with a disc that is off its centre.
TestScene foliage() {
  TestScene scene = stage();
  set_leaf(scene, 0.36f);
  scene::Mesh card = quad();
  card.attributes = {{.name = "UV",
                      .role = scene::AttributeRole::DefaultUv,
                      .domain = scene::Domain::Corner,
                      .components = 2,
                      .values = std::vector<float>{0, 0, 1, 0, 1, 1, 0, 1}}};
  std::vector<scene::Matrix> places;
  for (int i = 0; i < 12; ++i) {
    const auto turn = float(i);
    places.push_back(
        scene::compose({0.6f * std::cos(turn), 0.6f * std::sin(turn), 0.2f + turn / 10},
                       {0.1f, 0, turn}, {0.6f, 0.6f, 1}));
  }
  scene.add(
      card,
      graph_of({node("TexImage", "", R"("image": )" + std::to_string(kLeaf)),
                node("BsdfPrincipled", value("Base Color", 0.5f) + link("Alpha", 0, "Alpha"))}),
      places);
  return scene;
}

TEST_F(CudaHardware, RendersABitOfEverything) {
  for (const bool interactive : {false, true}) expect_as_in_software(busy_scene(), interactive);
}

TEST_F(CudaHardware, TracesOpaqueSurfacesOnceAndWithoutAnyHitCalls) {
  TestScene scene = stage();
  scene.add(ball(), diffuse(0.8f), {at(0.4f, 0, 0.41f, 0.4f), at(-0.5f, 0.3f, 0.5f, 0.3f)});
  for (const bool interactive : {false, true}) {
    const Rendered found = expect_as_in_software(scene, interactive);
    EXPECT_LT(found.any_hits_of_a_ray(), 0.002);
    EXPECT_LT(found.traversals_of_a_ray(), 1.002);
  }
}

TEST_F(CudaHardware, ShadowsFacesThatOverlapAndLeavesTheFloorAroundThemQuick) {
  TestScene scene = stage();
  scene.add(quad(), diffuse(0.3f), {at(0.3f, 0, 0, 0.125f)});
  scene.add(quad(), diffuse(0.3f), {scene::compose({}, {0, 0, 0.5f}, {0.02f, 4, 1})});
  const Rendered found = expect_as_in_software(scene);
  EXPECT_GT(found.any_hits_of_a_ray(), 0);
  EXPECT_LT(found.any_hits_of_a_ray(), 0.2);
}

TEST_F(CudaHardware, CountsTheHolesOfCutOutsAndSparesTheirSolidPartsWithMicromaps) {
  TestScene scene = foliage();
  for (const uint32_t limit : {2, 32}) {
    scene.settings.transparent_bounces = limit;
    restart("off");
    const double without = expect_as_in_software(scene).any_hits_of_a_ray();
    restart("on");
    EXPECT_LT(expect_as_in_software(scene).any_hits_of_a_ray(), 0.9 * without);
  }
}

TEST_F(CudaHardware, RenewsMicromapsWithTheirImage) {
  restart("on");
  TestScene scene = foliage();
  expect_as_in_software(scene);
  set_leaf(scene, 0.15f);
  for (const bool interactive : {false, true}) expect_as_in_software(scene, interactive);
}

TEST_F(CudaHardware, FollowsAMaterialThatTurnsClear) {
  TestScene scene = stage();
  const scene::Id pane = scene.add(quad(), diffuse(0.5f), {at(0, 0, 1, 0.5f)});
  expect_as_in_software(scene, true);
  TestScene::edit(scene.materials, pane, [](scene::Material& material) {
    material.graph = graph_of({node("BsdfTransparent", value("Color", 0.6f))});
  });
  expect_as_in_software(scene, true);
}

TEST_F(CudaHardware, WalksUnderSurfacesThatOtherObjectsPierce) {
  for (const std::string method : {"RANDOM_WALK", "BURLEY"}) {
    TestScene scene = stage();
    scene.add(ball(),
              graph_of({node("SubsurfaceScattering",
                             value("Color", 0.8f) + value("Scale", 0.15f) + value("Radius", 1),
                             R"("falloff": ")" + method + '"')},
                       "BSSRDF"),
              {at(0.5f, 0, 0.2f, 0.4f), at(0, 0, 0.3f, 0.4f)});
    for (const bool interactive : {false, true}) expect_as_in_software(scene, interactive);
  }
}

TEST_F(CudaHardware, CrossesTheBoundariesOfVolumesAlsoFromInside) {
  std::string fog =
      graph_of({node("VolumeScatter", value("Color", 1) + value("Density", 0.2f))}, "Volume");
  fog.replace(fog.rfind("Surface"), 7, "Volume");
  TestScene scene = stage();
  scene.add(ball(), fog, {at(0, 0, 0.8f, 0.6f), at(0, -5, 5, 2)});
  expect_as_in_software(scene);
}

TEST_F(CudaHardware, LetsNodesCastTheirOwnRays) {
  TestScene scene = stage();
  scene.add(ball(),
            graph_of({node("AmbientOcclusion", value("Distance", 1), R"("samples": 4)"),
                      node("Emission", link("Color", 0, "AO") + value("Strength", 1))},
                     "Emission"),
            {at(0, 0, 0.3f, 0.6f)});
  expect_as_in_software(scene);
}

TEST_F(CudaHardware, LetsRaysPassWhatIsNotLinkedOrNoCatcher) {
  TestScene scene = stage();
  const scene::Id blocker = scene.add(ball(), diffuse(0.8f), {at(0, 0, 0.6f, 0.4f)});
  TestScene::edit(scene.objects, blocker, [](scene::Object& object) { object.blocker_set = 1; });
  TestScene::edit(scene.objects, scene.lights.begin()->first,
                  [](scene::Object& lamp) { lamp.shadow_sets = 1; });
  expect_as_in_software(scene);
  TestScene::edit(scene.objects, 1, [](scene::Object& floor) { floor.shadow_catcher = true; });
  expect_as_in_software(scene);
}

// The sums of their corners in eighths, as the helper in NVIDIA's SDK gives them.
TEST(MicroTriangles, AreInTheOrderOfOptix) {
  constexpr uint32_t kKnown[][3] = {{0, 1, 1},  {1, 2, 2},   {2, 4, 1},   {3, 1, 4},
                                    {5, 4, 4},  {6, 5, 5},   {7, 5, 2},   {13, 2, 8},
                                    {14, 1, 7}, {27, 11, 8}, {45, 14, 8}, {63, 1, 22}};
  for (const auto& [index, u, v] : kKnown) {
    const auto [a, b, c] = kernel::micro_triangle(index, 3);
    EXPECT_EQ((a + b + c).x * 8, float(u)) << index;
    EXPECT_EQ((a + b + c).y * 8, float(v)) << index;
  }
}

TEST(MotionKeys, AreAddedOnlyWhereAnInstanceTurnsFar) {
  const auto parts_for = [](float angle) {
    const kernel::Pose poses[] = {{{0, 0, 0, 1}, {}, {}, {}},
                                  {{0, 0, std::sin(angle / 2), std::cos(angle / 2)}, {}, {}, {}}};
    return optix::parts_of_a_step(poses);
  };
  EXPECT_EQ(parts_for(0), 1U);
  EXPECT_EQ(parts_for(0.04f), 1U);
  EXPECT_EQ(parts_for(3.01f), 61U);
}

}  // namespace
}  // namespace kiln
