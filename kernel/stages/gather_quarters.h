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
    const auto sums = [&](QuarterLayers layers) { return *quarter_sums_of(film, layers, x, y); };
    // The quarters around stand in for the pixel's own, if all its samples fell outside it.
    const uint32_t border = sums_in_pixel(film, kQuarterLight, x / 2, y / 2, 0).w > 0 ? 0 : 1;
    const auto whole = [&](QuarterLayers layers) {
      return sums_in_pixel(film, layers, x / 2, y / 2, border);
    };
    const float samples = sums(kQuarterLight).w, all_samples = whole(kQuarterLight).w;
    const auto mean = [&](QuarterLayers layers) {
      return (xyz(sums(layers)) + xyz(whole(layers)) * (kPixelWeight / all_samples)) /
             (samples + kPixelWeight);
    };
    const Quarters& quarters = launch.quarters;
    quarters.light[item] = mean(kQuarterLight) * quarters.exposure;
    quarters.albedo[item] = mean(kQuarterAlbedo);
    quarters.normal[item] = mean(kQuarterNormal);
  }

 private:
  // The pixel's mean counts as this much of a sample, for a quarter that has few or none. With
  // more, its quarters share their noise, which the denoiser then keeps as detail.
  static constexpr float kPixelWeight = 0.2f;

  // `border` is 1 to take in the ring of quarters around the pixel.
  static KERNEL_FN float4 sums_in_pixel(const FilmView& film, QuarterLayers layers, uint32_t x,
                                        uint32_t y, uint32_t border) {
    float4 total = {};
    for (uint32_t row = 1 - border; row < 3 + border; ++row) {
      for (uint32_t column = 1 - border; column < 3 + border; ++column) {
        total = total + *quarter_sums_of(film, layers, quarter_around(x, column, film.width),
                                         quarter_around(y, row, film.height));
      }
    }
    return total;
  }
};

}  // namespace kiln::kernel::stages
