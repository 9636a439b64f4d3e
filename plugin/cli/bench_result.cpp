#include "plugin/cli/bench_result.h"

#include <algorithm>
#include <cmath>

namespace kiln::cli {
namespace {

double median_of(std::vector<double> values) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

double Timing::median() const { return median_of(seconds); }

double Timing::deviation() const {
  const double middle = median();
  std::vector<double> distances;
  for (const double value : seconds) distances.push_back(std::abs(value - middle));
  return 1.4826 * median_of(std::move(distances));
}

}  // namespace kiln::cli
