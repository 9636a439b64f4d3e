#pragma once

#include "engine/scene/items.h"
#include "kernel/data/film.h"

namespace kiln {

// When adaptive sampling looks at the noise. That depends on the samples done alone, so a render
// that is resumed or shared between devices stops each pixel at the same sample.
class AdaptiveSchedule {
 public:
  AdaptiveSchedule(const scene::Settings& settings, bool is_steered);

  // The first number of samples above `done` at which to check; the largest number for never.
  uint32_t next_check(uint32_t done) const;
  bool is_due(uint32_t done) const { return done > 0 && next_check(done - 1) == done; }
  kernel::ConvergenceCheck check_at(uint32_t done) const {
    return {{}, done, next_check(done) - done, is_steered_ ? 0 : threshold_, exposure_, nullptr};
  }

  // Whether the denoiser plans each pixel's samples anew before this check.
  bool plans_at(uint32_t done) const;
  kernel::Steering steering_at(uint32_t done) const;

 private:
  bool is_steered_;
  float threshold_;
  float exposure_;
  uint32_t first_check_ = 0;
};

}  // namespace kiln
