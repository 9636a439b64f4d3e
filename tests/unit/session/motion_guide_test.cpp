// The motion vectors that Kiln makes for temporal denoising. A unit of the scene is 12 pixels.

#include <cmath>

#include "tests/unit/session/scenes.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

KILN_ON_EACH_DEVICE(MotionGuide);

std::vector<float> way_at(const Result& result, uint32_t x, uint32_t y) {
  const auto first =
      result.passes.at("Denoising Motion").begin() + ptrdiff_t{3} * (y * result.width + x);
  return {first, first + 2};
}

auto is_way(float x, float y) { return ElementsAre(FloatNear(x, 0.01f), FloatNear(y, 0.01f)); }

TEST_P(MotionGuide, SpansAFrameWithAndWithoutBlur) {
  TestScene scene;
  const scene::Id moving = scene.add(quad(), diffuse(0.5f), {at(0, 0, 0, 0.5f)});
  TestScene::edit(scene.objects, moving, [](scene::Object& object) {
    object.motion_steps = 3;
    object.motion_transforms =
        std::vector{at(-0.1f, 0.05f, 0, 0.5f), at(0, 0, 0, 0.5f), at(0.2f, 0, 0, 0.5f)};
  });
  scene.settings.motion_blur = false;
  const Result sharp = result_of(*session, scene, {.motion_guide = true});
  EXPECT_THAT(way_at(sharp, 12, 12), is_way(-1.2f, 0.6f));
  EXPECT_THAT(way_at(sharp, 1, 1), is_way(0, 0));

  scene.settings.motion_blur = true;
  scene.settings.shutter_frames = 0.4f;
  const Result blurred = result_of(*session, scene, {.motion_guide = true});
  for (uint32_t x = 10; x < 14; ++x) EXPECT_THAT(way_at(blurred, x, 12), is_way(-6, 3));
  scene.settings.shutter_frames = 0;
  EXPECT_THAT(way_at(result_of(*session, scene, {.motion_guide = true}), 12, 12), is_way(0, 0));
}

TEST_P(MotionGuide, FollowsAMeshThatDeforms) {
  TestScene scene;
  scene::Mesh mesh = quad();
  std::vector<scene::Vec3> steps;
  for (const float width : {0.5f, 1.0f, 1.0f}) {
    for (const scene::Vec3& corner : mesh.positions)
      steps.push_back({corner[0] * width, corner[1], 0});
  }
  mesh.motion_steps = 3;
  mesh.motion_positions = std::move(steps);
  scene.add(mesh, diffuse(0.5f));
  scene.settings.motion_blur = false;
  EXPECT_THAT(way_at(result_of(*session, scene, {.motion_guide = true}), 20, 12),
              is_way(-4.25f, 0));
}

TEST_P(MotionGuide, TurnsTheWorldWithTheCamera) {
  TestScene scene;
  scene.camera.projection = scene::Projection::Perspective;
  const float sine = std::sin(0.1f), cosine = std::cos(0.1f);
  const scene::Matrix to_the_left = {cosine, 0, sine, 5, 0, 1, 0, 0, -sine, 0, cosine, 10};
  scene.camera.motion_transforms =
      std::vector{to_the_left, scene.camera.to_world, scene.camera.to_world};
  scene.settings.motion_blur = false;
  scene.settings.width = scene.settings.height = 25;
  EXPECT_THAT(way_at(result_of(*session, scene, {.motion_guide = true}), 12, 12),
              is_way(12.5f * std::tan(0.1f), 0));
}

TEST_P(MotionGuide, OfAViewportLeadsToItsLastPicture) {
  TestScene scene;
  scene.add(quad(), diffuse(0.5f));
  const RenderOptions options = {.interactive = true, .motion_guide = true};
  EXPECT_THAT(way_at(result_of(*session, scene, options), 12, 12), is_way(0, 0));
  scene.camera.to_world = at(0.25f, 0, 10);
  scene.camera.bottom += 0.5f;
  scene.camera.top += 0.5f;
  EXPECT_THAT(way_at(result_of(*session, scene, options), 12, 12), is_way(3, 6));
  EXPECT_THAT(way_at(result_of(*session, scene, options), 12, 12), is_way(0, 0));
}

TEST_P(MotionGuide, OfAViewportComesWithGuidesThatEndAtAMirror) {
  TestScene scene;
  scene.add(quad(), graph_of({node("BsdfAnisotropic", value("Color", 1) + value("Roughness", 0))}));
  scene.set_world(1);
  const auto facing_of = [&](bool is_interactive) {
    const Result result =
        result_of(*session, scene,
                  {.interactive = is_interactive, .denoising_guides = true, .motion_guide = true});
    return std::abs(result.passes.at("Denoising Normal")[3 * (12 * result.width + 12) + 2]);
  };
  EXPECT_NEAR(facing_of(true), 1, 1e-3f);
  EXPECT_NEAR(facing_of(false), 0, 1e-3f);
}

TEST_P(MotionGuide, ChangesNoPixelAndNeedsNoSlowerKernel) {
  TestScene scene = busy_scene();
  scene.settings.tile_size = 17;
  Result with = result_of(*session, scene, {.motion_guide = true});
  EXPECT_THAT(with.passes.at("Denoising Motion"), testing::Each(FloatNear(0, 1e-4f)));
  with.passes.erase("Denoising Motion");
  EXPECT_TRUE(same_passes(with, result_of(*session, scene)));
  scene.settings.adaptive_threshold = 0.01f;
  EXPECT_FALSE(plan_passes(scene.settings, {true, true, true}, false).needs_full_variant());
}

}  // namespace
}  // namespace kiln
