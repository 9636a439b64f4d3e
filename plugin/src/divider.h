#pragma once

#include <algorithm>
#include <cmath>

#include "engine/scene/items.h"

namespace kiln::plugin {

// Chooses how coarse a viewport's first picture is, from how long the last one took.
class Divider {
 public:
  uint32_t choose(const scene::Rect& view, uint32_t finest) {
    // Past this, fewer pixels save little and show nothing.
    constexpr uint32_t kFewestAcross = 96;
    const uint32_t coarsest = std::max(view.width, view.height) / kFewestAcross;
    value_ = std::clamp(value_, finest, std::max(finest, coarsest));
    return value_;
  }

  void learn(double seconds, double wanted_seconds) {
    const double load = seconds / wanted_seconds;
    // The divider that would do if all of the time went into pixels.
    const auto safe =
        static_cast<uint32_t>(std::clamp(std::ceil(value_ * std::sqrt(load)), 1.0, 2.0 * value_));
    if (frames_until_probe_ > 0) --frames_until_probe_;
    if (load > 1.25) {  // A little too slow is better than a resolution that flickers.
      value_ = safe;
      frames_until_probe_ = 120;
    } else if (safe < value_) {
      value_ = safe;
    } else if (load < 0.8 && frames_until_probe_ == 0 && value_ > 1) {
      --value_;  // On a GPU much of the time is fixed, and only trying shows how much.
    }
  }

 private:
  uint32_t value_ = 8;
  uint32_t frames_until_probe_ = 0;
};

}  // namespace kiln::plugin
