#include "engine/shader/sky/hosek_wilkie.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

namespace kiln::shader::sky {
namespace {

constexpr size_t kChannels = 3;
constexpr size_t kTurbidities = 10;
constexpr size_t kControlPoints = 6;
constexpr size_t kCoefficients = 10;

constexpr double kFits[kChannels * 2 * kTurbidities * kControlPoints][kCoefficients] = {
#include "engine/shader/sky/hosek_wilkie_data.def"
};

// Each fit is a quintic Bezier curve over the cube root of the sun's elevation.
double on_curve(size_t fit, size_t coefficient, double place) {
  std::array<double, kControlPoints> points;
  for (size_t i = 0; i < kControlPoints; ++i)
    points[i] = kFits[fit * kControlPoints + i][coefficient];
  for (size_t count = kControlPoints - 1; count > 0; --count) {
    for (size_t i = 0; i < count; ++i) points[i] = std::lerp(points[i], points[i + 1], place);
  }
  return points[0];
}

}  // namespace

std::vector<float> hosek_wilkie_table(float sun_elevation, float turbidity, float ground_albedo) {
  const double place = std::cbrt(std::clamp(sun_elevation * 2 / std::numbers::pi, 0.0, 1.0));
  const double haze = std::clamp<double>(turbidity, 1, kTurbidities) - 1;
  const size_t clearer = std::min(static_cast<size_t>(haze), kTurbidities - 2);
  std::vector<float> table(4 * kCoefficients);
  for (size_t channel = 0; channel < kChannels; ++channel) {
    for (size_t coefficient = 0; coefficient < kCoefficients; ++coefficient) {
      const auto over_ground = [&](size_t albedo) {
        const size_t fit = (channel * 2 + albedo) * kTurbidities + clearer;
        return std::lerp(on_curve(fit, coefficient, place), on_curve(fit + 1, coefficient, place),
                         haze - static_cast<double>(clearer));
      };
      table[4 * coefficient + channel] =
          static_cast<float>(std::lerp(over_ground(0), over_ground(1), double{ground_albedo}));
    }
  }
  return table;
}

}  // namespace kiln::shader::sky
