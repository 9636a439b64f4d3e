#pragma once

// Turns the film's sums into the pixel values of one pass.

#include "kernel/camera/shader_axes.h"
#include "kernel/film/resolve.h"
#include "kernel/stages/stage.h"

namespace kiln::kernel::stages {

struct resolve_film {
  static KERNEL_FN uint32_t count(const Launch& launch) {
    return launch.film.width * launch.film.height * launch.resolve.channels;
  }

  // One item for each value, so that a warp writes one stretch of the host's memory.
  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const Resolve& pass = launch.resolve;
    const uint32_t channel =
        (pass.shown_channels == 0 ? pass.first_channel : 0) + item % pass.channels;
    const FilmView& film = launch.film;
    const uint32_t place = item / pass.channels;
    float4 value = pass.formula == Formula::Quarters ? merged(launch, place) * pass.scale
                                                     : PixelSums(film, pass, place).value();
    if (channel == 3 && launch.scene.bake.is_empty(pixel_at(film, place))) value.w = 0;
    const Camera& camera = launch.scene.camera;
    if (pass.formula == Formula::InCamera)
      value = with_w(to_shader_axes(camera, transform_direction(camera.to_camera, xyz(value))), 0);
    if (pass.shown_channels == 1)
      value = with_w(splat(pass.first_channel == 3 ? value.w : value.x), 1);
    if (pass.shown_channels == 3) value.w = 1;
    pass.pixels[item] = channel == 3 ? value.w : component(xyz(value), int(channel));
  }

 private:
  // The denoiser saw nothing of the tiles around, so the trust fades towards them.
  static KERNEL_FN float4 merged(const Launch& launch, uint32_t place) {
    constexpr float kFadePixels = 48;
    const Quarters& quarters = launch.quarters;
    const FilmView& film = launch.film;
    if (quarters.light == nullptr) return {};
    const auto trust = [&](int axis, uint32_t at, uint32_t length) {
      return min(
          quarters.has_tile_before[axis] ? saturate(float(at) / kFadePixels) : 1,
          quarters.has_tile_after[axis] ? saturate(float(length - 1 - at) / kFadePixels) : 1);
    };
    const float outside = launch.scene.camera.quarter_reach.weight;
    const auto weight = [&](uint32_t step) { return step % 3 == 0 ? outside : 0.5f - outside; };
    const uint32_t x = place % film.width, y = place / film.width;
    float3 light = {};
    for (uint32_t row = 0; row < 4; ++row) {
      const float3* line =
          quarters.light + uint64_t(quarter_around(y, row, film.height)) * 2 * film.width;
      for (uint32_t column = 0; column < 4; ++column)
        light += line[quarter_around(x, column, film.width)] * (weight(row) * weight(column));
    }
    return with_w(light, trust(0, x, film.width) * trust(1, y, film.height));
  }
};

}  // namespace kiln::kernel::stages
