#pragma once

#include "kernel/data/film.h"
#include "kernel/data/settings.h"

namespace kiln::kernel {

KERNEL_FN uint32_t pack_pixel(uint32_t x, uint32_t y) { return x | y << 16; }

KERNEL_FN void add_to_pass(const FilmView& film, Pass pass, uint32_t pixel, float4 value) {
  float4* sums =
      film.passes[pass] + ((pixel >> 16) - film.y) * film.width + ((pixel & 0xFFFF) - film.x);
#if __CUDA_ARCH__ >= 900
  asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(sums), "f"(value.x),
               "f"(value.y), "f"(value.z), "f"(value.w));
#else
  if (value.x != 0) atomic_add(&sums->x, value.x);
  if (value.y != 0) atomic_add(&sums->y, value.y);
  if (value.z != 0) atomic_add(&sums->z, value.z);
  if (value.w != 0) atomic_add(&sums->w, value.w);
#endif
}

// All light reaches the film here. `scatterings` counts the bounces between camera and emitter.
// See clamp_scale() for `limit_scale`.
KERNEL_FN void add_light(const FilmView& film, const Integrator& integrator, uint32_t pixel,
                         float3 light, uint32_t scatterings, float limit_scale = 1) {
  const float total = sum(abs(light));
  if (total == 0 || !is_finite(total)) return;
  const float limit =
      limit_scale * (scatterings > 1 ? integrator.clamp_indirect : integrator.clamp_direct);
  if (total > limit) light *= limit / total;
  add_to_pass(film, kCombined, pixel, with_w(light, 0));
}

KERNEL_FN void add_transparency(const FilmView& film, uint32_t pixel, float amount) {
  if (is_finite(amount)) add_to_pass(film, kCombined, pixel, {0, 0, 0, amount});
}

KERNEL_FN void add_guides(const FilmView& film, uint32_t pixel, float3 albedo, float3 normal) {
  add_to_pass(film, kGuideAlbedo, pixel, with_w(saturate(albedo), 0));
  add_to_pass(film, kGuideNormal, pixel, with_w(normal, 0));
}

}  // namespace kiln::kernel
