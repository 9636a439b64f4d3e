#include "tests/statistical/chi_square.h"

#include <cmath>
#include <numeric>
#include <vector>

namespace kiln::kernel {
namespace {

constexpr int kRings = 16;
constexpr int kSectors = 24;
constexpr int kPointsAcrossCell = 40;
constexpr int kSamples = 200000;

// Rings are even in the chord from the axis, so that they are narrow where lobes and lights are.
std::vector<double> integrate_cells(const std::function<float(float3)>& function, const Cap& cap) {
  constexpr int kRows = kRings * kPointsAcrossCell;
  constexpr int kColumns = kSectors * kPointsAcrossCell;
  const Frame frame = frame_around(cap.axis);
  std::vector<double> cells(size_t{kRings} * kSectors);
  Random jitter(7);
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      const float chord = (float(row) + jitter.next()) / kRows;
      const float angle = kTwoPi * (float(column) + jitter.next()) / kColumns - kPi;
      const float drop = cap.height * chord * chord;
      const float sine = sqrtf(drop * (2 - drop));
      const float value =
          function(frame.to_world({sine * cosf(angle), sine * sinf(angle), 1 - drop}));
      cells[row / kPointsAcrossCell * kSectors + column / kPointsAcrossCell] +=
          double{value} * 2 * cap.height * chord * kTwoPi / (kRows * kColumns);
    }
  }
  return cells;
}

}  // namespace

testing::AssertionResult counts_fit(std::span<const double> observed,
                                    std::span<const double> expected) {
  double statistic = 0;
  int cells = 1;
  double pooled_observed = 0;
  double pooled_expected = 0;
  for (size_t i = 0; i < observed.size(); ++i) {
    if (expected[i] < 10) {
      pooled_observed += observed[i];
      pooled_expected += expected[i];
      continue;
    }
    statistic += std::pow(observed[i] - expected[i], 2) / expected[i];
    ++cells;
  }
  statistic += std::pow(pooled_observed - pooled_expected, 2) / std::max(pooled_expected, 10.0);
  // Wilson and Hilferty's normal approximation.
  const double spread = 2.0 / (9 * cells);
  const double sigmas = (std::cbrt(statistic / cells) - 1 + spread) / std::sqrt(spread);
  if (cells > 1 && sigmas < 3.72) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "chi-square is " << statistic << " over " << cells << " cells";
}

testing::AssertionResult chi_square_fits(
    const std::function<std::optional<float3>(Random&)>& sample,
    const std::function<float(float3)>& pdf, const Cap& cap) {
  std::vector<double> expected = integrate_cells(pdf, cap);
  for (double& cell : expected) cell *= kSamples;
  std::vector<double> observed(expected.size());
  Random random(1);
  for (int i = 0; i < kSamples; ++i) {
    const std::optional<float3> direction = sample(random);
    if (!direction) continue;
    const float3 local = frame_around(cap.axis).to_local(*direction);
    const float chord = sqrtf(length_squared(local - float3{0, 0, 1}) / (2 * cap.height));
    if (!(chord <= 1.001f)) return testing::AssertionFailure() << "a sample is outside the cap";
    const int sector = int((atan2f(local.y, local.x) + kPi) / kTwoPi * kSectors);
    ++observed[std::min(int(chord * kRings), kRings - 1) * kSectors +
               std::min(sector, kSectors - 1)];
  }
  return counts_fit(observed, expected);
}

double integrate(const std::function<float(float3)>& function, const Cap& cap) {
  const std::vector<double> cells = integrate_cells(function, cap);
  return std::accumulate(cells.begin(), cells.end(), 0.0);
}

}  // namespace kiln::kernel
