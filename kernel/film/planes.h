#pragma once

// Addresses and adds to the film's planes, each of which holds four sums for every pixel.

#include "kernel/data/film.h"
#include "kernel/data/path.h"

namespace kiln::kernel {

KERNEL_FN uint32_t pack_pixel(uint32_t x, uint32_t y) { return x | y << 16; }

KERNEL_FN uint32_t place_in_tile(const FilmView& film, uint32_t pixel) {
  return ((pixel >> 16) - film.y) * film.width + ((pixel & 0xFFFF) - film.x);
}

KERNEL_FN uint32_t pixel_at(const FilmView& film, uint32_t place) {
  return pack_pixel(film.x + place % film.width, film.y + place / film.width);
}

KERNEL_FN float4* sums_of(const FilmView& film, uint32_t plane, uint32_t place,
                          uint32_t layer = 0) {
  return film.planes[plane] + uint64_t(layer) * (film.width * film.height) + place;
}

KERNEL_FN void atomic_add(float4* target, float4 value) {
// It came with CUDA 12.1.
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1201
  atomicAdd(reinterpret_cast<::float4*>(target), bit_cast<::float4>(value));
#else
  if (value.x != 0) atomic_add(&target->x, value.x);
  if (value.y != 0) atomic_add(&target->y, value.y);
  if (value.z != 0) atomic_add(&target->z, value.z);
  if (value.w != 0) atomic_add(&target->w, value.w);
#endif
}

// The plane must be there.
KERNEL_FN void add_to_plane(const FilmView& film, uint32_t plane, uint32_t pixel, float4 value,
                            uint32_t layer = 0) {
  atomic_add(sums_of(film, plane, place_in_tile(film, pixel), layer), value);
}

KERNEL_FN void add_if_wanted(const FilmView& film, uint32_t plane, uint32_t pixel, float3 value,
                             float fourth = 0) {
  if (film.planes[plane] != nullptr && is_finite(sum(value) + fourth))
    add_to_plane(film, plane, pixel, with_w(value, fourth));
}

// Along one axis of the tile, one of the four quarters around a pixel's centre.
KERNEL_FN uint32_t quarter_around(uint32_t at, uint32_t step, uint32_t length) {
  return min(max(2 * at + step, 1U), 2 * length) - 1;
}

// `x` and `y` count the tile's quarters.
KERNEL_FN float4* quarter_sums_of(const FilmView& film, QuarterLayers layers, uint32_t x,
                                  uint32_t y) {
  return sums_of(film, kQuarters, y / 2 * film.width + x / 2, layers + x % 2 + y % 2 * 2);
}

KERNEL_FN void add_to_quarter(const FilmView& film, QuarterLayers layers, uint32_t pixel,
                              uint32_t flags, float4 value) {
  if (film.planes[kQuarters] == nullptr) return;
  const uint32_t x = 2 * ((pixel & 0xFFFF) - film.x) + (flags >> kQuarterShift & 3) - 1;
  const uint32_t y = 2 * ((pixel >> 16) - film.y) + (flags >> (kQuarterShift + 2)) - 1;
  atomic_add(quarter_sums_of(film, layers, x, y), value);
}

// Takes kGuideAlbedo or kGuideNormal.
KERNEL_FN void add_to_guide(const FilmView& film, Plane guide, uint32_t pixel, uint32_t flags,
                            float3 value, float fourth = 0) {
  if (film.planes[guide] == nullptr || !is_finite(sum(value) + fourth)) return;
  add_to_plane(film, guide, pixel, with_w(value, fourth));
  add_to_quarter(film, guide == kGuideAlbedo ? kQuarterAlbedo : kQuarterNormal, pixel, flags,
                 with_w(value, 0));
}

KERNEL_FN void store_if_wanted(const FilmView& film, Plane plane, uint32_t pixel, float4 value) {
  if (film.planes[plane] != nullptr) *sums_of(film, plane, place_in_tile(film, pixel)) = value;
}

// An id takes the first free slot. As in Cycles, the last slot also takes what finds none.
KERNEL_FN void add_to_matte(const FilmView& film, Plane plane, uint32_t pixel, uint32_t id,
                            float coverage) {
  if (film.planes[plane] == nullptr) return;
  KERNEL_NO_UNROLL
  for (uint32_t slot = 0; slot < film.matte_slots; ++slot) {
    float* pair = &sums_of(film, plane, place_in_tile(film, pixel), slot / 2)->x + slot % 2 * 2;
    const uint32_t holder = atomic_claim(reinterpret_cast<uint32_t*>(pair), id);
    if (holder == id || slot + 1 == film.matte_slots) return atomic_add(pair + 1, coverage);
  }
}

// How many of the tile's first `samples` a pixel has taken.
KERNEL_FN uint32_t samples_taken(const FilmView& film, uint32_t place, uint32_t samples) {
  if (film.pixel_states == nullptr) return samples;
  const uint32_t state = film.pixel_states[place];
  return (state & kResting) != 0 ? state & kSampleBits : samples - (state & kSampleBits);
}

}  // namespace kiln::kernel
