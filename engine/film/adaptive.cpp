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
// Over the setting, the samples of a typical pixel.
constexpr float kSteeredSamples = 3.2f;

}  // namespace

AdaptiveSchedule::AdaptiveSchedule(const scene::Settings& settings, bool is_steered)
    : is_steered_(is_steered),
      threshold_(settings.adaptive_threshold * kThresholdScale),
      exposure_(settings.exposure) {
  if (threshold_ == 0) return;
  const float automatic =
      is_steered ? kStep : std::ceil(16 / std::pow(settings.adaptive_threshold, 0.3f));
  const uint32_t least = settings.adaptive_min_samples > 0 ? settings.adaptive_min_samples
                                                           : uint32_t(std::min(automatic, 1e7f));
  first_check_ = ((least + 1) / kStep + 1) * kStep;
}

// Each check ends a batch with nearly empty waves, so later ones are further apart.
uint32_t AdaptiveSchedule::next_check(uint32_t done) const {
  if (threshold_ == 0) return std::numeric_limits<uint32_t>::max();
  if (done < first_check_) return first_check_;
  const uint32_t step = std::max(kStep, std::bit_floor(done) / (is_steered_ ? 2 : 16));
  return (done / step + 1) * step;
}

// At 32, 128, 512 and so on. More plans cost more, and a plan that errs high cannot be taken back.
bool AdaptiveSchedule::plans_at(uint32_t done) const {
  const bool is_twice_a_power_of_four =
      std::has_single_bit(done) && std::countr_zero(done) % 2 != 0;
  return is_steered_ && (done == first_check_ || (done > first_check_ && is_twice_a_power_of_four));
}

kernel::Steering AdaptiveSchedule::steering_at(uint32_t done) const {
  return {{},      done,   kSteeredSamples * kThresholdScale / threshold_, exposure_, {},
          nullptr, nullptr};
}

}  // namespace kiln
