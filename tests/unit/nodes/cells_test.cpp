#include "kernel/nodes/cells.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "kernel/nodes/voronoi.h"

namespace kiln::kernel {
namespace {

template <int N>
void expect_nothing_nearer_was_left_out() {
  std::mt19937 random(N);  // NOLINT(cert-msc51-cpp)
  std::uniform_real_distribution<float> unit;
  for (uint32_t trial = 0; trial < 4000; ++trial) {
    const Metric metric = {VoronoiMetric(trial % 4), 0.3f + 8 * unit(random)};
    const auto p = per_axis<N>([&](int) { return 40 * unit(random) - 20; });
    const Cells<N> cells =
        cells_around<false>(p, std::min(1.5f * unit(random), 1.0f), trial % 8 < 4);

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

TEST(Cells, TheUsualOnesAreTheSameAsAnyOthers) {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  std::uniform_real_distribution<float> unit;
  for (uint32_t trial = 0; trial < 4000; ++trial) {
    VoronoiIn in = {};
    in.scale = in.lacunarity = 2;
    in.detail = 2 * unit(random);
    in.roughness = in.smoothness = unit(random);
    in.randomness = trial % 5 == 0 ? 0 : unit(random);
    in.feature = trial % 2 == 0 ? VoronoiFeature::F1 : VoronoiFeature::F2;
    in.pcg = in.with_color = {1};
    const auto p = per_axis<3>([&](int) { return 40 * unit(random) - 20; });
    const auto words = [](const VoronoiOut& out) { return bit_cast<std::array<float, 8>>(out); };
    ASSERT_EQ(words(fractal_cells<false, true>(p, in)), words(fractal_cells<false, false>(p, in)));
    ASSERT_EQ(words(fractal_cells<true, true>(p, in)), words(fractal_cells<true, false>(p, in)));
    ASSERT_EQ(fractal_edges<true>(p, in).value, fractal_edges<false>(p, in).value);
  }
}

}  // namespace
}  // namespace kiln::kernel
