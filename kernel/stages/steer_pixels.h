#pragma once

// Sampling that is steered by the denoiser, after Firmino, Frisvad and Jensen, "Denoising-Aware
// Adaptive Sampling for Monte Carlo Ray Tracing", 2023. In place of the network's derivative, it
// takes the difference between the denoised halves of the samples.

#include "kernel/stages/pixel_order.h"

namespace kiln::kernel::stages {

struct steer_pixels {
  static KERNEL_FN uint32_t count(const Launch& launch) {
    return launch.film.width * launch.film.height;
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t place) {
    const FilmView& film = launch.film;
    const Steering& steering = launch.steering;
    // Once the halves are denoised, their guides' memory holds the steps in between.
    auto* const variances = reinterpret_cast<Variances*>(steering.albedo);
    auto* const blurred_rows = reinterpret_cast<Variances*>(steering.normal);
    switch (steering.step) {
      case Steering::Step::Split: split(film, steering, place); break;
      case Steering::Step::Compare:
        variances[place] = variances_of_one_sample(film, steering, place);
        break;
      case Steering::Step::Blur:
        blurred_rows[place] = blurred(variances + place, 1, place % film.width, film.width);
        break;
      case Steering::Step::Plan:
        plan(*sums_of(film, kSteering, place), steering,
             blurred(blurred_rows + place, int(film.width), place / film.width, film.height));
    }
  }

 private:
  // Relative to the brightness: of the denoised picture, and of the noisy one.
  struct Variances {
    float denoised, noisy;
  };

  static constexpr float kDarkestSquare = 0.01f;
  // A denoised picture's variance falls by this power of the samples, and not by 1.
  static constexpr float kConvergence = 0.7f;
  // The samples go by these powers of the variances. The first alone is too erratic a measure.
  static constexpr float kPowerOfDenoised = 0.2f;
  static constexpr float kPowerOfNoisy = 0.27f;
  static constexpr float kTypicalNeed = 0.22f;
  static constexpr float kShareOfLastPlan = 0.3f;
  static constexpr int kReach = 5;
  static constexpr float kDeviation = 2;

  // Of the sample numbers below `end`. Every four have two in each half.
  static KERNEL_FN uint32_t in_other_half_below(uint32_t end) {
    uint32_t count = end / 4 * 2;
    for (uint32_t sample = end / 4 * 4; sample < end; ++sample)
      count += is_in_other_half(sample) ? 1 : 0;
    return count;
  }

  static KERNEL_FN void split(const FilmView& film, const Steering& steering, uint32_t place) {
    const uint32_t samples = samples_taken(film, place, steering.samples);
    const uint32_t others =
        in_other_half_below(film.first_sample + samples) - in_other_half_below(film.first_sample);
    const auto mean = [&](Plane plane, uint32_t count) {
      return xyz(*sums_of(film, plane, place)) / float(count);
    };
    steering.halves[0][place] = mean(kCombined, samples - others) * steering.exposure;
    steering.halves[1][place] = mean(kOtherHalf, others) * steering.exposure;
    steering.albedo[place] = mean(kGuideAlbedo, samples);
    steering.normal[place] = mean(kGuideNormal, samples);
  }

  // Neighbours can be compared by these, whatever samples they have.
  static KERNEL_FN Variances variances_of_one_sample(const FilmView& film, const Steering& steering,
                                                     uint32_t place) {
    const float samples = float(samples_taken(film, place, steering.samples));
    const float3 noisy = xyz(*sums_of(film, kCombined, place) + *sums_of(film, kOtherHalf, place)) *
                         (steering.exposure / samples);
    const float3 one = steering.halves[0][place], other = steering.halves[1][place];
    const float3 mean = (one + other) / 2;
    const auto relative_square = [&](float3 error) {
      return average(error * error / (mean * mean + splat(kDarkestSquare)));
    };
    const float left = relative_square((one - other) / 2), removed = relative_square(noisy - mean);
    const Variances found = {left * powf(samples, kConvergence), (left + removed) * samples};
    return is_finite(found.noisy) ? found : Variances{};
  }

  // Along a row or a column, of which `centre` is the one at `index`.
  static KERNEL_FN Variances blurred(const Variances* centre, int stride, uint32_t index,
                                     uint32_t length) {
    float denoised = 0, noisy = 0, weights = 0;
    for (int step = -min(kReach, int(index)); step <= min(kReach, int(length - 1 - index));
         ++step) {
      const float weight = expf(-0.5f * square(float(step) / kDeviation));
      const int offset = step * stride;
      denoised += weight * centre[offset].denoised;
      noisy += weight * centre[offset].noisy;
      weights += weight;
    }
    return {denoised / weights, noisy / weights};
  }

  static KERNEL_FN void plan(float4& kept, const Steering& steering, Variances variances) {
    const float need = powf(variances.denoised, kPowerOfDenoised) *
                       powf(variances.noisy, kPowerOfNoisy) / kTypicalNeed;
    kept.y = kept.x == 0 ? need : mix(need, kept.y, kShareOfLastPlan);
    kept.x = 1 + steering.typical_samples * kept.y;
  }
};

}  // namespace kiln::kernel::stages
