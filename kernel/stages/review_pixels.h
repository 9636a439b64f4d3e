#pragma once

#include "kernel/film/planes.h"
#include "kernel/stages/pixel_order.h"

namespace kiln::kernel::stages {

// Adaptive sampling, after Dammertz et al., "A Hierarchical Automatic Stopping Condition for Monte
// Carlo Global Illumination", 2010: a pixel rests while its two halves agree, and its neighbours'.
struct review_pixels {
  static KERNEL_FN uint32_t count(const Launch& launch) { return launch.batch.pixel_count; }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const FilmView& film = launch.film;
    const ConvergenceCheck& check = launch.check;
    const uint32_t pixel = nth_pixel(launch, item);
    if (pixel == kNone) return;
    const uint32_t place = place_in_tile(film, pixel);
    if (check.step == ConvergenceCheck::Step::List) {
      const bool rests = film.pixel_states != nullptr && (film.pixel_states[place] & kResting) != 0;
      if (!rests && !launch.scene.bake.is_empty(pixel)) check.list[1 + append(check.list)] = pixel;
      return;
    }

    uint32_t& state = film.pixel_states[place];
    const uint32_t samples = samples_taken(film, place, check.samples);
    if (check.step == ConvergenceCheck::Step::Judge) {
      const bool noisy = check.threshold == 0
                             ? lacks_samples(film, check, place, samples)
                             : (state & kResting) == 0 && is_noisy(film, check, place, samples);
      state = (state & ~kNoisy) | (noisy ? kNoisy : 0U);
    } else {
      const bool goes_on = check.threshold == 0  // A plan has heeded the neighbours already.
                               ? (state & kNoisy) != 0
                               : has_noise_around(film, place % film.width, place / film.width);
      state = (state & kNoisy) | (goes_on ? check.samples - samples : kResting | samples);
    }
  }

 private:
  static KERNEL_FN bool lacks_samples(const FilmView& film, const ConvergenceCheck& check,
                                      uint32_t place, uint32_t samples) {
    const float planned = sums_of(film, kSteering, place)->x, taken = float(samples);
    if (planned == 0) return true;  // A checkpoint from a computer without the denoiser.
    if ((film.pixel_states[place] & kResting) == 0) return taken < planned;
    // A late batch can be many times what the pixel has, so it must bring it nearer to its plan.
    return taken * (taken + float(check.next_batch)) < square(planned);
  }

  static KERNEL_FN bool is_noisy(const FilmView& film, const ConvergenceCheck& check,
                                 uint32_t place, uint32_t samples) {
    const float scale = check.exposure / float(samples);
    const float3 first = xyz(*sums_of(film, kCombined, place)) * scale;
    const float3 second = xyz(*sums_of(film, kOtherHalf, place)) * scale;
    const float brightness = sum(first + second);
    const float tolerance = 1e-4f + max(safe_sqrt(brightness), brightness);
    return sum(abs(first - second)) >= check.threshold * tolerance;
  }

  static KERNEL_FN bool has_noise_around(const FilmView& film, uint32_t x, uint32_t y) {
    uint32_t states = 0;
    for (uint32_t row = max(y, 1U) - 1; row < min(y + 2, film.height); ++row) {
      for (uint32_t column = max(x, 1U) - 1; column < min(x + 2, film.width); ++column)
        states |= film.pixel_states[row * film.width + column];
    }
    return (states & kNoisy) != 0;
  }
};

}  // namespace kiln::kernel::stages
