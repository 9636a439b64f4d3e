#include "engine/accel/bvh.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "engine/accel/leaves.h"
#include "engine/accel/refit.h"
#include "engine/base/error.h"
#include "engine/geometry/kernel_types.h"
#include "engine/scene/matrix.h"
#include "kernel/sampling/shapes.h"
#include "kernel/trace/queries.h"

namespace kiln::kernel {
namespace {

struct Nearest {
  float3 origin, direction;
  float t = kLargest;
  uint32_t instance = kNone;

  RayStart start() const { return {origin, 0}; }
  RayEnd end() const { return {direction, kLargest}; }
  static RaySource source() { return {kNone, kNone, 0, 0}; }
  static uint32_t visibility() { return kCameraRay; }
  bool meet(const Intersection& met, float& t_max) {
    t = t_max = met.hit.t;
    instance = met.instance;
    return false;
  }
};

LeafTriangle triangle(float3 a, float3 b, float3 c) { return {a, 0, b, 0, c, {kAllRays}}; }

Bulk<accel::Reference> references_to(const std::vector<LeafTriangle>& triangles) {
  Bulk<accel::Reference> references;
  for (const LeafTriangle& each : triangles) {
    PrimitiveBounds bounds;
    bounds.add_state(each);
    references.push_back(accel::reference_to(references.size(), bounds));
  }
  return references;
}

// One mesh, once in world space as instance 0 and once for each transform.
class TestScene {
 public:
  explicit TestScene(const std::vector<LeafTriangle>& mesh,
                     const std::vector<scene::Matrix>& transforms = {})
      : TestScene(mesh, accel::build_triangle_tree(references_to(mesh), {}), transforms) {}

  TestScene(const std::vector<LeafTriangle>& mesh, accel::WideTree tree,
            const std::vector<scene::Matrix>& transforms)
      : mesh_(mesh), tree_(std::move(tree)) {
    for (const uint32_t item : tree_.leaves) ordered_.push_back(mesh_[item]);
    for (const scene::Matrix& matrix : transforms) {
      to_world_.push_back(to_kernel(matrix));
      to_object_.push_back(to_kernel(scene::inverse(matrix).value()));
    }
    std::vector<accel::TopItem> items = {{0, kNone, kAllRays, nullptr, nullptr}};
    for (uint32_t i = 0; i < transforms.size(); ++i)
      items.push_back({0, i + 1, kAllRays, &to_world_[i], &to_object_[i]});
    const accel::PlacedTree placed = {&tree_, uint32_t(accel::top_level_room(items.size())), 0};
    nodes_ = accel::build_top_level(std::span(&placed, 1), items, 0, {});
    EXPECT_LE(nodes_.size(), placed.first_node);
    nodes_.resize(placed.first_node, {});
    for (const BvhNode& node : accel::relocated(tree_, placed.first_node, 0))
      nodes_.push_back(node);
  }

  Nearest traced(float3 origin, float3 direction) const {
    Nearest query = {origin, direction};
    Counters counters = {};
    SceneView view = {};
    view.tracer = {nodes_.data(), ordered_.data(), 0};
    trace_ray(view, query, &counters);
    EXPECT_EQ(counters.faults, 0);
    return query;
  }

  float brute_force(float3 origin, float3 direction) const {
    float nearest = kLargest;
    const auto search = [&](const TraceRay& ray) {
      for (const LeafTriangle& candidate : mesh_) {
        const TriangleCrossing crossing = intersect_triangle(ray, candidate, 0, nearest);
        if (crossing.found) nearest = crossing.t;
      }
    };
    search(prepare_ray(origin, direction));
    for (const Transform& m : to_object_)
      search(prepare_ray(transform_point(m, origin), transform_direction(m, direction)));
    return nearest;
  }

 private:
  std::vector<LeafTriangle> mesh_, ordered_;
  accel::WideTree tree_;
  std::vector<Transform> to_world_, to_object_;
  Bulk<BvhNode> nodes_;
};

class Bvh : public testing::Test {
 protected:
  float number() { return float(engine_() >> 8) * 0x1p-24f; }
  float3 point(float size) { return (float3{number(), number(), number()} - splat(0.5f)) * size; }
  scene::Vec3 vec3(float size) { return std::bit_cast<scene::Vec3>(point(size)); }

  std::vector<LeafTriangle> soup(size_t count, float size) {
    std::vector<LeafTriangle> triangles;
    for (size_t i = 0; i < count; ++i) {
      const float3 corner = point(2);
      const float3 flattened = {1, i % 3 == 0 ? 0.0f : 1.0f, 1};
      triangles.push_back(
          triangle(corner, corner + point(size) * flattened, corner + point(size) * flattened));
    }
    return triangles;
  }

  // Returns how many of the rays hit something.
  int expect_brute_force(const TestScene& scene, int rays, float size) {
    int hits = 0;
    for (int i = 0; i < rays; ++i) {
      const float3 origin = point(2 * size);
      const float3 direction = i % 8 == 0 ? float3{0, -0.0f, -1} : normalize(point(size) - origin);
      const float expected = scene.brute_force(origin, direction);
      EXPECT_EQ(scene.traced(origin, direction).t, expected) << "ray " << i;
      hits += expected < kLargest ? 1 : 0;
    }
    return hits;
  }

 private:
  std::mt19937 engine_{11};
};

TEST_F(Bvh, FindsWhatBruteForceFindsAtEverySize) {
  for (const size_t count : {1, 2, 3, 4, 9, 25, 700})
    EXPECT_GT(expect_brute_force(TestScene(soup(count, 2)), 3000, 2), 0) << count;
  EXPECT_GT(expect_brute_force(TestScene(soup(150000, 0.03f)), 150, 2), 75);
}

TEST_F(Bvh, FindsWhatBruteForceFindsAmongInstances) {
  std::vector<scene::Matrix> transforms;
  for (int i = 0; i < 120; ++i) transforms.push_back(scene::compose(vec3(12), vec3(6), vec3(4)));
  EXPECT_GT(expect_brute_force(TestScene(soup(60, 1), transforms), 2000, 12), 400);
}

TEST_F(Bvh, SurvivesCopiesAndSizesThatDouble) {
  std::vector<LeafTriangle> triangles(500, triangle({-1, -1, 0}, {1, -1, 0}, {0, 1, 0}));
  for (int power = -6; power < 45; ++power) {
    const float size = std::ldexp(1.0f, power);
    triangles.push_back(triangle({size, 0, size}, {2 * size, 0, size}, {size, size, size}));
  }
  EXPECT_GT(expect_brute_force(TestScene(triangles), 2000, 2), 300);
}

TEST_F(Bvh, LeavesOutWhatCannotBeHit) {
  const float nan = std::nanf("");
  const std::vector<LeafTriangle> broken = {triangle({}, {}, {}),
                                            triangle({nan, 0, 0}, {1, 0, 0}, {0, 1, 0}),
                                            triangle({}, {1e30f, 0, 0}, {0, 1, 0})};
  EXPECT_TRUE(accel::build_triangle_tree(references_to(broken), {}).leaves.empty());
  EXPECT_EQ(TestScene(broken, {scene::kIdentity}).traced({0.1f, 0.1f, 1}, {0, 0, -1}).instance,
            kNone);
}

TEST_F(Bvh, NoRayEscapesAClosedMeshThroughAnEdgeOrAVertex) {
  constexpr int kRings = 24;
  for (const float3 center : {float3{}, float3{1000, -2000, 500}}) {
    const auto vertex = [&](int ring, int sector) {
      const float height = 2 * float(ring) / kRings - 1;
      const float angle = kTwoPi * float(sector % kRings) / kRings;
      return center + float3{sine_from_cosine(height) * cosf(angle),
                             sine_from_cosine(height) * sinf(angle), height};
    };
    std::vector<LeafTriangle> ball;
    for (int ring = 0; ring < kRings; ++ring) {
      for (int sector = 0; sector < kRings; ++sector) {
        ball.push_back(
            triangle(vertex(ring, sector), vertex(ring, sector + 1), vertex(ring + 1, sector)));
        ball.push_back(triangle(vertex(ring + 1, sector), vertex(ring, sector + 1),
                                vertex(ring + 1, sector + 1)));
      }
    }
    const TestScene scene(ball);
    for (const LeafTriangle& face : ball) {
      for (int i = 0; i < 40; ++i) {
        const float3 origin = center + point(1);
        const float3 target = mix(face.b, face.c, i % 2 == 0 ? 0 : number());
        ASSERT_LT(scene.traced(origin, normalize(target - origin)).t, 2);
      }
    }
  }
}

TEST_F(Bvh, ARefittedTreeFindsWhatBruteForceFinds) {
  for (const size_t count : {1, 4, 25, 700, 80000}) {
    std::vector<LeafTriangle> triangles = soup(count, count < 1000 ? 2 : 0.04f);
    accel::WideTree tree = accel::build_triangle_tree(references_to(triangles), {});
    for (LeafTriangle& moved : triangles) {
      for (float3* p : {&moved.a, &moved.b, &moved.c}) *p = {p->y, sinf(2 * p->y) - p->x, p->z / 2};
    }
    ASSERT_TRUE(accel::refit(tree, references_to(triangles)));
    const TestScene scene(triangles, tree, {scene::compose(vec3(2), vec3(6), {1, 1, 1})});
    EXPECT_GT(expect_brute_force(scene, count < 1000 ? 3000 : 100, 2), 0) << count;
  }
}

TEST_F(Bvh, ARefitSaysHowLooseTheTreeHasBecome) {
  std::vector<LeafTriangle> triangles = soup(5000, 0.1f);
  accel::WideTree tree = accel::build_triangle_tree(references_to(triangles), {});
  const double built = accel::refit(tree, references_to(triangles)).value_or(0);
  EXPECT_GT(built, 1);
  for (LeafTriangle& grown : triangles) grown = triangle(grown.a * 8, grown.b * 8, grown.c * 8);
  EXPECT_NEAR(accel::refit(tree, references_to(triangles)).value_or(0), built, 1e-6);
  std::ranges::reverse(triangles);
  EXPECT_GT(accel::refit(tree, references_to(triangles)).value_or(0), 10 * built);
}

TEST_F(Bvh, ARefitRefusesWhenOtherTrianglesCanBeHit) {
  std::vector<LeafTriangle> triangles = soup(50, 1);
  const LeafTriangle hidden = std::exchange(triangles[7], triangle({}, {}, {}));
  accel::WideTree tree = accel::build_triangle_tree(references_to(triangles), {});
  EXPECT_TRUE(accel::refit(tree, references_to(triangles)));
  EXPECT_FALSE(accel::refit(tree, references_to({triangles.begin(), triangles.begin() + 49})));
  triangles[7] = hidden;
  EXPECT_FALSE(accel::refit(tree, references_to(triangles)));
  triangles[8].a.x = std::nanf("");
  EXPECT_FALSE(accel::refit(tree, references_to(triangles)));
}

TEST_F(Bvh, TheBuildCanBeCancelled) {
  const std::stop_source source;
  source.request_stop();
  EXPECT_THROW(accel::build_triangle_tree(references_to(soup(10000, 0.1f)), source.get_token()),
               Error);
}

}  // namespace
}  // namespace kiln::kernel
