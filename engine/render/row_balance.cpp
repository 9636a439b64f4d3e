#include "engine/render/row_balance.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace kiln {
namespace {

// Rows differ in cost, so that a whole step towards equal times can overshoot.
constexpr double kStep = 0.7;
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
  std::vector<double> speeds;
  for (size_t i = 0; i < shares_.size(); ++i)
    speeds.push_back((edges[i + 1] - edges[i]) / std::max(seconds[i], 1e-6));
  const double total_speed = std::reduce(speeds.begin(), speeds.end());
  const double step = std::exchange(has_learnt_, true) ? kStep : 1;
  for (size_t i = 0; i < shares_.size(); ++i) {
    shares_[i] = speeds[i] > 0 ? std::lerp(shares_[i], speeds[i] / total_speed, step)
                               : shares_[i] * kRecovery;
  }
  const double total = std::reduce(shares_.begin(), shares_.end());
  for (double& share : shares_) share /= total;
}

}  // namespace kiln
