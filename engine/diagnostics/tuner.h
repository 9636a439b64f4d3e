#pragma once

// The search of `kiln kernels tune`. Whoever calls it does the rendering.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "engine/compiler/launch_settings.h"

namespace kiln::compiler {

// One scene, rendered with one set of kernels.
struct Trial {
  std::map<std::string, double> seconds;  // By kernel.
  std::vector<float> picture;

  double total_seconds() const;
};

// The same paths give nearly the same sums in any order, and with any rounding. Another seed, or
// a lost block of paths, differs many times more than this.
inline constexpr double kSamePicture = 0.005;

// The mean absolute difference, as a share of the first picture's mean, with highlights
// compressed. Infinite if the sizes differ or a value is not finite.
double picture_difference(const std::vector<float>& first, const std::vector<float>& second);

struct Tuning {
  StageSettings winners;  // The start, unless these are faster as a whole.
  Trial before;
  Trial after;
};

// Tries register caps, then block sizes, then cache preferences. Kernels are timed apart, so each
// render tries a setting for all of them at once. A trial that throws Error or changes the picture
// is passed over; if the winners do either, so does this.
Tuning tune(const StageSettings& start, const std::function<Trial(const StageSettings&)>& render,
            const std::function<void(const std::string&)>& status);

}  // namespace kiln::compiler
