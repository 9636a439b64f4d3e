// Volumes of a host's own grids.

#include <gmock/gmock.h>

#include <cmath>

#include "engine/base/error.h"
#include "engine/scene/validate.h"
#include "tests/unit/render/test_scene.h"

namespace kiln {
namespace {

constexpr uint32_t kSide = 12;

// Voxels 0.25 apart, of which the seventh along each axis lies at 0.
scene::Grid grid_of(const std::string& name, uint32_t components, std::vector<float> values) {
  return {.name = name,
          .components = components,
          .width = kSide,
          .height = kSide,
          .depth = kSide,
          .to_object = at(-1.5f, -1.5f, -1.5f, 0.25f),
          .values = std::move(values)};
}

// A glowing wall, one voxel thick, through x = 0. The picture shows it from its edge.
scene::Mesh wall() {
  std::vector<float> values(size_t{kSide} * kSide * kSide);
  for (size_t i = 6; i < values.size(); i += kSide) values[i] = 1 / 3.0f;
  scene::Mesh volume;
  volume.grids = {grid_of("density", 1, std::move(values))};
  return volume;
}

TestScene scene_of(const scene::Mesh& volume, bool is_cubic = false) {
  std::string graph = graph_of(
      {node("VolumeInfo"), node("Emission", value("Color", 1) + link("Strength", 0, "Density"))},
      "Emission");
  TestScene scene;
  scene.settings.width = 25;  // Column 12 lies at x = 0, and each is 0.08 wide.
  scene.settings.samples = 256;
  const scene::Id id = scene.add(volume, graph.replace(graph.rfind("Surface"), 7, "Volume"));
  TestScene::edit(scene.materials, id, [&](scene::Material& it) { it.cubic_voxels = is_cubic; });
  return scene;
}

double column(const Picture& picture, uint32_t x) {
  double sum = 0;
  for (uint32_t y = 0; y < 24; ++y) sum += picture.at(x, y);
  return sum / 24;
}

KILN_ON_EACH_DEVICE(Grids);

TEST_P(Grids, AreInterpolatedLinearlyOrByASpline) {
  const Picture linear = render(scene_of(wall())), cubic = render(scene_of(wall(), true));
  EXPECT_NEAR(column(linear, 12), 0.92, 0.02);
  EXPECT_EQ(column(linear, 16), 0);
  EXPECT_NEAR(column(cubic, 12), 0.659, 0.02);
  EXPECT_NEAR(column(cubic, 16), 0.065, 0.01);
  EXPECT_NEAR(cubic.mean(), linear.mean(), 0.003);
}

TEST_P(Grids, AreBlurredAlongTheirVelocities) {
  scene::Mesh volume = wall();
  const size_t count = volume.grids[0].values.size();
  for (const char* name : {"v_x", "v_y", "v_z"})
    volume.grids.push_back(grid_of(name, 1, std::vector<float>(count, name[2] == 'x' ? 0.8f : 0)));
  volume.voxel_velocity = "v";
  volume.voxel_times = {0, 1};
  TestScene scene = scene_of(volume);
  const Picture blurred = render(scene);
  EXPECT_NEAR(column(blurred, 17), 0.25 / 0.8, 0.03);
  EXPECT_EQ(column(blurred, 7), 0);
  scene.settings.motion_blur = false;
  EXPECT_EQ(column(render(scene), 17), 0);
}

TEST(GridInput, NamesAWrongCount) {
  scene::Mesh volume = wall();
  volume.grids[0].depth = 2;
  EXPECT_THAT(
      [&] { scene::validated(volume); },
      testing::ThrowsMessage<Error>(testing::HasSubstr("\"density\": values has 1728 entries")));
}

}  // namespace
}  // namespace kiln
