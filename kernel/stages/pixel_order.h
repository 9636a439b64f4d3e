#pragma once

#include "kernel/film/planes.h"
#include "kernel/stages/stage.h"

namespace kiln::kernel {

// A pixel of the batch, or kNone for the padding of a block. Without a list, pixels are numbered
// column by column in bands, which makes 32 of them a block.
KERNEL_FN uint32_t nth_pixel(const Launch& launch, uint32_t index) {
  const Batch& batch = launch.batch;
  const FilmView& film = launch.film;
  if (batch.pixels != nullptr)
    return index < batch.pixel_count ? load(batch.pixels + index) : kNone;
  const uint32_t column = index / kBlockHeight;
  const uint32_t band_width = (film.width + kBlockWidth - 1) / kBlockWidth * kBlockWidth;
  const uint32_t x = column % band_width;
  const uint32_t y = batch.first_row + column / band_width * kBlockHeight + index % kBlockHeight;
  return x < film.width && y < film.height ? pack_pixel(film.x + x, film.y + y) : kNone;
}

}  // namespace kiln::kernel
