#pragma once

// Lays out the quarters of a tile's pixels as pictures of twice the size, for the denoiser.

#include "kernel/film/planes.h"
#include "kernel/stages/stage.h"

namespace kiln::kernel::stages {

struct gather_quarters {
  static KERNEL_FN uint32_t count(const Launch& launch) {
    return 4 * launch.film.width * launch.film.height;
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const FilmView& film = launch.film;
    const uint32_t x = item % (2 * film.width), y = item / (2 * film.width);
    const uint32_t place = y / 2 * film.width + x / 2, quarter = x % 2 + y % 2 * 2;
    const auto sums = [&](QuarterLayers layers, uint32_t which) {
      return *sums_of(film, kQuarters, place, layers + which);
    };
    const auto total = [&](QuarterLayers layers) {
      return sums(layers, 0) + sums(layers, 1) + sums(layers, 2) + sums(layers, 3);
    };
    const float own_samples = sums(kQuarterLight, quarter).w, samples = total(kQuarterLight).w;
    const auto mean = [&](QuarterLayers layers) {
      const float3 whole = xyz(total(layers)) / samples;
      if (own_samples == 0) return whole;
      return mix(whole, xyz(sums(layers, quarter)) / own_samples, kShareOfQuarter);
    };
    const Quarters& quarters = launch.quarters;
    quarters.light[item] = mean(kQuarterLight) * quarters.exposure;
    quarters.albedo[item] = mean(kQuarterAlbedo);
    quarters.normal[item] = mean(kQuarterNormal);
  }

 private:
  // The pixel filter puts the quarters more than half a pixel apart, and their errors partly
  // cancel. Drawn a little towards their mean, they are more like the pictures that the denoiser
  // knows.
  static constexpr float kShareOfQuarter = 0.85f;
};

}  // namespace kiln::kernel::stages
