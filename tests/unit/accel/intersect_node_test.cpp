#include <gtest/gtest.h>

#include <random>

#include "kernel/trace/build/node_encoding.h"
#include "kernel/trace/intersect_node_avx2.h"

namespace kiln::kernel {
namespace {

TEST(IntersectNode, GivesTheSameWithAvx2) {
  if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "This CPU has no AVX2";
  std::mt19937 engine(1);
  const auto number = [&] { return std::uniform_real_distribution(-1.0f, 1.0f)(engine); };
  int hits = 0;
  constexpr int kRays = 20000;
  for (int i = 0; i < kRays; ++i) {
    const float scale = std::exp2(20 * number());
    const auto point = [&] { return float3{number(), number(), number()} * scale; };
    SlotBoxes children = {{}, kBvhWidth};
    for (Bounds& box : children.boxes) {
      const float3 a = point(), b = point();
      box = {min(a, b), max(a, b)};
    }
    BvhNode node = {};
    encode_boxes(children, assign_slots(children), node);
    node.contents = engine();
    float3 direction = point();
    if (i % 4 == 0) direction.y = i % 8 == 0 ? 0.0f : -0.0f;
    const TraceRay ray = prepare_ray(point() * 1.5f, direction);
    const float t_min = max(number(), 0.0f), t_max = t_min + 1 + number();
    const uint32_t expected = intersect_node(ray, node, t_min, t_max);
    ASSERT_EQ(intersect_node_avx2(ray, node, t_min, t_max), expected) << i;
    hits += expected != 0 ? 1 : 0;
  }
  EXPECT_GT(hits, kRays / 10);
  EXPECT_LT(hits, kRays * 9 / 10);
}

}  // namespace
}  // namespace kiln::kernel
