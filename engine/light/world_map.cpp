#include "engine/light/world_map.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/base/tasks.h"

namespace kiln::light {
namespace {

// Something bright may reach into a cell between the places where it was probed.
constexpr float kNeighbourShare = 0.01f;

// Writes weights.size() + 1 values from 0 to 1, and returns the total.
double accumulate_cdf(std::span<const double> weights, float* cdf) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double below = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    cdf[i] = float(total > 0 ? below / total : double(i) / double(weights.size()));
    below += weights[i];
  }
  cdf[weights.size()] = 1;
  return total;
}

}  // namespace

WorldDistribution build_world_distribution(std::span<const float> pixels, uint32_t width, uint32_t height) {
  const auto radiance = [&](size_t x, size_t y) {
    const float* pixel = &pixels[(std::min<size_t>(y, height - 1) * width + x % width) * 4];
    return (std::abs(pixel[0]) + std::abs(pixel[1]) + std::abs(pixel[2])) / 3;
  };
  WorldDistribution map = {width, height, std::vector<float>(height + 1), std::vector<float>(size_t{width + 1} * height), 0};
  std::vector<double> rows(height);
  parallel_for_each(height, 16, [&](size_t y) {
    std::vector<double> cells(width);
    for (size_t x = 0; x < width; ++x) {
      const float beside = std::max({radiance(x + 1, y), radiance(x + width - 1, y), radiance(x, y + 1),
                                     radiance(x, std::max<size_t>(y, 1) - 1)});
      cells[x] = std::max(radiance(x, y), beside * kNeighbourShare);
    }
    rows[y] = accumulate_cdf(cells, &map.column_cdf[y * (width + 1)]) * std::sin(kernel::kPi * (double(y) + 0.5) / height);
  });
  map.mean_radiance = float(accumulate_cdf(rows, map.row_cdf.data()) * (kernel::kPi / 2) / (double(width) * height));
  return map.mean_radiance > 0 ? map : WorldDistribution{};
}

}  // namespace kiln::light
