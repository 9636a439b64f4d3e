#include "engine/schedule/row_balance.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

// Devices differ far more at first than after they have been balanced once.
constexpr double kMostFirstGain = 1000;
constexpr double kMostGain = 8;
// A device without rows gains this much in each batch, since it may have been slow only once.
constexpr double kRecovery = 1.2;

}  // namespace

std::vector<uint32_t> RowBalance::split(uint32_t rows) const {
  std::vector<uint32_t> edges = {0};
  double share = 0;
  for (const double own : shares_) edges.push_back(uint32_t(std::lround((share += own) * rows)));
  return edges;
}

void RowBalance::learn(std::span<const uint32_t> edges, std::span<const double> seconds) {
  const auto slowest = size_t(std::ranges::max_element(seconds) - seconds.begin());
  // Rows differ in cost, so a step can overshoot, which shows as another device being the slowest.
  if (slowest_) step_ = std::clamp(step_ * (slowest == slowest_ ? 1.3 : 0.6), 0.1, 0.7);
  const double most_gain = slowest_ ? kMostGain : kMostFirstGain;
  slowest_ = slowest;
  for (size_t i = 0; i < shares_.size(); ++i) {
    const double gain = std::clamp(seconds[slowest] / std::max(seconds[i], 1e-9), 1.0, most_gain);
    shares_[i] *= edges[i] == edges[i + 1] ? kRecovery : std::pow(gain, step_);
  }
  const double total = std::reduce(shares_.begin(), shares_.end());
  for (double& share : shares_) share /= total;
}

}  // namespace kiln
