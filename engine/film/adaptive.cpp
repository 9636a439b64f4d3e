#include "engine/film/adaptive.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace kiln {
namespace {

constexpr uint32_t kStep = 16;
// Cycles' setting is a fifth of the difference between halves that it allows.
constexpr float kThresholdScale = 5;

}  // namespace

AdaptiveSchedule::AdaptiveSchedule(const scene::Settings& settings)
    : threshold_(settings.adaptive_threshold * kThresholdScale), exposure_(settings.exposure) {
  if (threshold_ == 0) return;
  const float automatic = std::ceil(16 / std::pow(settings.adaptive_threshold, 0.3f));
  const uint32_t least = settings.adaptive_min_samples > 0 ? settings.adaptive_min_samples
                                                           : uint32_t(std::min(automatic, 1e7f));
  first_check_ = ((least + 1) / kStep + 1) * kStep;
}

// Each check ends a batch with nearly empty waves, so later ones are further apart.
uint32_t AdaptiveSchedule::next_check(uint32_t done) const {
  if (threshold_ == 0) return std::numeric_limits<uint32_t>::max();
  if (done < first_check_) return first_check_;
  const uint32_t step = std::max(kStep, std::bit_floor(done) / 16);
  return (done / step + 1) * step;
}

}  // namespace kiln
