#include "engine/geometry/curve_segments.h"

#include <gtest/gtest.h>

#include <numeric>

#include "engine/accel/leaves.h"
#include "engine/base/error.h"
#include "engine/geometry/poses.h"
#include "engine/scene/matrix.h"
#include "kernel/trace/intersect_segment.h"
#include "meshes.h"

namespace kiln::geometry {
namespace {

using kernel::float3;

Geometry strand(scene::Shape shape, std::vector<scene::Vec3> points, float radius) {
  scene::Mesh mesh;
  mesh.shape = shape;
  mesh.radii = std::vector(points.size(), radius);
  mesh.positions = std::move(points);
  if (shape != scene::Shape::Points) mesh.curve_starts = {0};
  return geometry_of(scene::validated(mesh));
}

using Leaves = Bulk<kernel::LeafTriangle>;

Leaves leaves_of(const Geometry& geometry) {
  const accel::TreeContents contents = {{{share(primitives_of(geometry))}}};
  std::vector<uint32_t> order(accel::leaf_count(contents));
  std::iota(order.begin(), order.end(), 0);
  Leaves leaves(order.size());
  accel::write_leaves(contents, order, 0, leaves);
  return leaves;
}

std::vector<float> hits(const Leaves& segments, float3 origin, float3 direction) {
  std::vector<float> found;
  for (const kernel::LeafTriangle& stored : segments) {
    const kernel::TriangleCrossing crossing = intersect_segment(
        kernel::prepare_ray(origin, direction), kernel::bit_cast<kernel::LeafSegment>(stored), 0,
        kernel::kLargest, [] { return 0U; });
    if (crossing.found) found.push_back(crossing.t);
  }
  return found;
}

// Twice would darken the shadows of transparent hair.
TEST(Segments, ARayMeetsABentCurveExactlyOnce) {
  std::vector<scene::Vec3> arc;
  for (int i = 0; i < 12; ++i) arc.push_back({cosf(0.3f * float(i)), sinf(0.3f * float(i)), 0});
  for (const scene::Shape shape : {scene::Shape::Ribbons, scene::Shape::RoundCurves}) {
    const Leaves segments = leaves_of(strand(shape, arc, 0.02f));
    for (int i = 0; i < 2000; ++i) {
      const float angle = 0.4f + 0.0012f * float(i);
      const float3 out = {cosf(angle), sinf(angle), 0}, up = {0, 0, 5};
      ASSERT_EQ(hits(segments, out * (i % 2 == 0 ? 0.988f : 1.012f) + up, {0, 0, -1}).size(), 1);
      ASSERT_TRUE(hits(segments, out * 1.025f + up, {0, 0, -1}).empty());
    }
  }
}

TEST(Segments, ThinOnesKeepTheirDepthFromFarAway) {
  const std::vector<scene::Vec3> line = {{-1, 0, 0}, {0, 0, 0}, {1, 0, 0}};
  for (const auto& [shape, depth] : {std::pair(scene::Shape::Ribbons, 0.0f),
                                     {scene::Shape::RoundCurves, 0.0008f},
                                     {scene::Shape::Points, 0.0008f}}) {
    const Leaves segments = leaves_of(strand(shape, line, 0.001f));
    const std::vector<float> found = hits(segments, {1e-5f, 0.0006f, 100}, {0, 0, -1});
    ASSERT_EQ(found.size(), 1);
    EXPECT_NEAR(found[0], 100 - depth, 3e-5f);
  }
}

TEST(Segments, AnOpenEndShowsTheInside) {
  const Leaves segments = leaves_of(strand(scene::Shape::RoundCurves, {{}, {1, 0, 0}}, 0.1f));
  const std::vector<float> found = hits(segments, {-1, -1, 0}, {1, 1, 0});
  ASSERT_EQ(found.size(), 1);
  EXPECT_NEAR(found[0], 1.1f, 1e-5f);
}

TEST(Segments, OnlySlantedSegmentsAreCutForTighterBoxes) {
  const auto count = [](scene::Vec3 tip, size_t limit) {
    return segments_of(std::get<Curves>(strand(scene::Shape::Ribbons, {{}, tip}, 0.001f)), limit)
        .count();
  };
  EXPECT_EQ(count({1, 0, 0}, 100), 1);
  EXPECT_GT(count({1, 1, 1}, 100), 1);
  EXPECT_THROW(count({1, 1, 1}, 1), Error);
}

TEST(Poses, GiveBackTheirStepsAndTurnRigidlyBetween) {
  const std::vector<scene::Matrix> steps = {scene::compose({1, 2, 3}, {0, 0, 0.2f}, {-1, 2, 3}),
                                            scene::compose({3, 2, 1}, {0, 0, 2.2f}, {-1, 2, 3})};
  std::vector<kernel::Pose> poses(2);
  take_apart(steps, poses);
  const scene::Matrix quarter = scene::compose({1.5f, 2, 2.5f}, {0, 0, 0.7f}, {-1, 2, 3});
  for (const auto& [time, expected] :
       {std::pair(0.0f, steps[0]), {1.0f, steps[1]}, {0.25f, quarter}}) {
    const auto found = std::bit_cast<scene::Matrix>(transform_at(poses.data(), 2, time));
    for (size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], expected[i], 1e-5f);
  }
}

}  // namespace
}  // namespace kiln::geometry
