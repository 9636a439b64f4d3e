#include <cmath>

#include "tests/unit/render/test_scene.h"

namespace kiln {
namespace {

// One splat before a white world. The pixel (12, 12) looks at its centre, and is 0.01 wide.
TestScene splat_scene(std::vector<float> scale, std::vector<float> rotation, float opacity) {
  scene::Mesh points;
  points.shape = scene::Shape::Points;
  points.splats = true;
  points.positions = {{0.005f, 0.005f, 0}};
  points.radii = {1};
  points.attributes = {{.name = "scale", .components = 3, .values = std::move(scale)},
                       {.name = "rotation", .components = 4, .values = std::move(rotation)},
                       {.name = "radiance:base", .components = 4, .values = {0, 0, 0, opacity}}};
  TestScene scene;
  scene.camera.left = scene.camera.bottom = -0.12f;
  scene.camera.right = scene.camera.top = 0.12f;
  scene.settings.samples = 2048;
  scene.set_world(1);
  scene.add(points, diffuse(0));
  return scene;
}

KILN_ON_EACH_DEVICE(Splats);

TEST_P(Splats, AreAsOpaqueAsTheirGaussian) {
  const Picture picture = render(splat_scene({0.1f, 0.05f, 0.01f}, {1, 0, 0, 0}, 0.8f));
  EXPECT_NEAR(picture.at(12, 12), 0.2, 0.03);
  EXPECT_NEAR(picture.at(22, 12), 1 - 0.8 * std::exp(-0.5), 0.04);
  EXPECT_NEAR(picture.at(12, 22), 1 - 0.8 * std::exp(-2.0), 0.03);
}

TEST_P(Splats, TurnByQuaternionsOfAnyLengthAndSign) {
  // Each takes X to Y or to -Y, and has another largest part.
  for (const std::vector<float>& rotation : {std::vector<float>{3.01f, 0, 0, 3},
                                             {0, -1.01f, -1, 0},
                                             {0, 1, -1.01f, 0},
                                             {1, 0, 0, -1.01f}}) {
    const Picture picture = render(splat_scene({0.1f, 0.01f, 0.01f}, rotation, 0.8f));
    EXPECT_NEAR(picture.at(12, 22), 1 - 0.8 * std::exp(-0.5), 0.05);
    EXPECT_EQ(picture.at(22, 12), 1);
  }
}

TEST_P(Splats, WithoutSizeOrOpacityAreInvisible) {
  EXPECT_EQ(render(splat_scene({0.1f, 0, 0.1f}, {1, 0, 0, 0}, 1)).mean(), 1);
  EXPECT_EQ(render(splat_scene({0.1f, 0.1f, 0.1f}, {0, 0, 0, 0}, -1)).mean(), 1);
}

}  // namespace
}  // namespace kiln
