#pragma once

#include "engine/scene/items.h"
#include "kernel/data/film.h"

namespace kiln {

// When adaptive sampling looks at the noise. That depends on the samples done alone, so a render
// that is resumed or shared between devices stops each pixel at the same sample.
class AdaptiveSchedule {
 public:
  explicit AdaptiveSchedule(const scene::Settings& settings);

  // The first number of samples above `done` at which to check; the largest number for never.
  uint32_t next_check(uint32_t done) const;
  bool is_due(uint32_t done) const { return done > 0 && next_check(done - 1) == done; }
  kernel::ConvergenceCheck check_at(uint32_t done) const {
    return {{}, done, threshold_, exposure_, nullptr};
  }

 private:
  float threshold_;
  float exposure_;
  uint32_t first_check_ = 0;
};

}  // namespace kiln
