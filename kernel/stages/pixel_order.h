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

// Each half is then stratified by itself.
KERNEL_FN bool is_in_other_half(uint32_t sample) { return bit_count(sample & 0xAAAAAAAA) % 2 != 0; }

struct NewPath {
  uint32_t pixel;  // kNone for padding.
  uint32_t sample;
  uint32_t flags;
};

// Among those that begin_wave has claimed.
KERNEL_FN NewPath nth_new_path(const Launch& launch, uint32_t item) {
  const Batch& batch = launch.batch;
  const FilmView& film = launch.film;
  const uint32_t work = launch.queues.counters->first_work + item;
  NewPath path = {nth_pixel(launch, work / kBlockPixels / batch.sample_count * kBlockPixels +
                                        work % kBlockPixels),
                  batch.first_sample + work / kBlockPixels % batch.sample_count,
                  kCameraRay | kUnsampled | kSeesFilm | batch.path_flags};
  if (film.pixel_states != nullptr && path.pixel != kNone) {
    path.sample -= film.pixel_states[place_in_tile(film, path.pixel)] & kSampleBits;
    if (is_in_other_half(path.sample)) path.flags |= kInOtherHalf;
  }
  return path;
}

// Writes all but its ray.
KERNEL_FN void begin_path(const PathQueue& paths, uint32_t place, const NewPath& path,
                          const PathFootprint& footprint) {
  paths.source[place] = {kNone, kNone, path.flags, path.pixel};
  paths.weight[place] = {splat(1), 0};
  paths.history[place] = {path.sample, {}, kLargest};
  paths.footprint[place] = footprint;
  if (paths.pass_weights != nullptr) paths.pass_weights[place] = {{}, kNone};
  if (paths.extras != nullptr) paths.extras[place] = {1, 0, 0, 0};
}

}  // namespace kiln::kernel
