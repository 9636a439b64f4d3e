#include "kernel/nodes/cells.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace kiln::kernel {
namespace {

template <int N>
void expect_nothing_nearer_was_left_out() {
  std::mt19937 random(N);  // NOLINT(cert-msc51-cpp)
  std::uniform_real_distribution<float> unit;
  for (uint32_t trial = 0; trial < 4000; ++trial) {
    const Metric metric = {VoronoiMetric(trial % 4), 0.3f + 8 * unit(random)};
    const auto p = per_axis<N>([&](int) { return 40 * unit(random) - 20; });
    const Cells<N> cells = cells_around(p, std::min(1.5f * unit(random), 1.0f), trial % 8 < 4);

    std::vector<float> distances;
    for (int cell = 0; cell < std::pow(3, N); ++cell) {
      int digits = 3 * cell;
      const auto offset =
          per_axis<N>([&](int) { return static_cast<float>((digits /= 3) % 3 - 1); });
      distances.push_back(metric.length(cells.point(offset) - cells.local));
    }
    std::ranges::sort(distances);
    for (const int rank : {0, 1}) {
      const Neighbor<N> found = nearest_point(cells, metric, rank == 1);
      ASSERT_EQ(found.distance, distances[rank]) << "trial " << trial;
      ASSERT_EQ(metric.length(found.point - cells.local), found.distance);
    }
  }
}

TEST(Cells, TheSearchEqualsBruteForce) {
  expect_nothing_nearer_was_left_out<1>();
  expect_nothing_nearer_was_left_out<2>();
  expect_nothing_nearer_was_left_out<3>();
  expect_nothing_nearer_was_left_out<4>();
}

}  // namespace
}  // namespace kiln::kernel
