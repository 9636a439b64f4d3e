#include "engine/light/world_map.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/base/tasks.h"
#include "kernel/data/lights.h"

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

WorldDistribution build_world_distribution(std::span<const float> pixels, uint32_t width,
                                           uint32_t height) {
  const auto radiance = [&](size_t x, size_t y) {
    const float* pixel =
        &pixels[(std::min<size_t>(y, height - 1) * width + (x < width ? x : 0)) * 4];
    return (std::abs(pixel[0]) + std::abs(pixel[1]) + std::abs(pixel[2])) / 3;
  };
  WorldDistribution map = {width, height, std::vector<float>(height + 1),
                           std::vector<float>(size_t{width + 1} * height), 0};
  std::vector<double> rows(height);
  const auto row_area = [&](size_t y) {
    return std::sin(kernel::kPi * (double(y) + 0.5) / height);
  };
  parallel_for_each(height, 16, [&](size_t y) {
    for (size_t x = 0; x < width; ++x) rows[y] += radiance(x, y);
    rows[y] *= row_area(y);
  });
  const double cell_share = kernel::kPi / 2 / (double(width) * height);
  map.mean_radiance = float(std::accumulate(rows.begin(), rows.end(), 0.0) * cell_share);
  if (!(map.mean_radiance > 0)) return {};

  parallel_for_each(height, 16, [&](size_t y) {
    std::vector<double> cells(width);
    for (size_t x = 0; x < width; ++x) {
      const float beside = std::max({radiance(x + 1, y), radiance(x > 0 ? x - 1 : width - 1, y),
                                     radiance(x, y + 1), radiance(x, std::max<size_t>(y, 1) - 1)});
      const float likely = std::max(radiance(x, y), beside * kNeighbourShare);
      cells[x] = std::max(likely - map.mean_radiance, likely * kernel::kDimShare);
    }
    rows[y] = accumulate_cdf(cells, &map.column_cdf[y * (width + 1)]) * row_area(y);
  });
  map.mean_weight =
      float(accumulate_cdf(rows, map.row_cdf.data()) * cell_share / map.mean_radiance);
  return map;
}

}  // namespace kiln::light
