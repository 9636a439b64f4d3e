#pragma once

// Reads the texture cache, and asks for the tiles that it lacks.

#include "kernel/base/packing.h"
#include "kernel/base/warp.h"
#include "kernel/data/texture_cache.h"
#include "kernel/geometry/texture.h"

namespace kiln::kernel {

KERNEL_FN void request_tile(const TextureCacheView& cache, uint32_t tile) {
  const uint32_t bit = 1U << tile % 32;
  if ((atomic_load(cache.requests + tile / 32) & bit) == 0) {
    atomic_or(cache.requests + tile / 32, bit);
    cache.status->is_incomplete = 1;
  }
  if (cache.items != nullptr) cache.items[own_item(&cache.status->running_item)] = Shaded::Missed;
}

// `steps` holds du and dv across a pixel, and then along it. As in Cycles, the level suits the
// footprint's short axis. `rounding` is added to it before it is truncated.
KERNEL_FN MipLevel mip_level(const TextureCacheView& cache, const CachedImage& image, float4 steps,
                             float rounding) {
  constexpr float kMostAnisotropy = 16;
  const MipLevel finest = load(cache.levels + image.first_level);
  const float across = (square(steps.x) + square(steps.z)) * square(float(finest.width));
  const float up = (square(steps.y) + square(steps.w)) * square(float(finest.height));
  const float area = max(min(across, up), max(across, up) / square(kMostAnisotropy));
  const float level = area > 0 ? log2f(area) / 2 + rounding + cache.bias : 0;
  return load(cache.levels + image.first_level +
              uint32_t(clamp(level, 0.0f, float(image.level_count - 1))));
}

// Tiles have no padding, so each texel finds its own. `whole` serves a level without tiles.
KERNEL_FN float4 sample_level(const TextureCacheView& cache, const MipLevel& level,
                              const Image& whole, float2 uv, TextureFilter filter, Wrap wrap) {
  const auto width = int32_t(level.width), height = int32_t(level.height);
  const int32_t side = filter == TextureFilter::Cubic ? 4 : filter == TextureFilter::Linear ? 2 : 1;
  const float x = wrap_coordinate(uv.x, wrap) * float(width) - 0.5f;
  const float y = wrap_coordinate(uv.y, wrap) * float(height) - 0.5f;
  const auto left = int32_t(floorf(x + 1 - float(side) / 2));
  const auto bottom = int32_t(floorf(y + 1 - float(side) / 2));
  const auto weight = [&](float distance) {
    return side == 4 ? b_spline(distance) : side == 2 ? 1 - fabsf(distance) : 1.0f;
  };
  float4 total = {};
  KERNEL_NO_UNROLL
  for (int32_t j = bottom; j < bottom + side; ++j) {
    KERNEL_NO_UNROLL
    for (int32_t i = left; i < left + side; ++i) {
      int32_t column = wrap_texel(i, width, wrap), row = wrap_texel(j, height, wrap);
      if (column < 0 || row < 0) continue;
      Image source = whole;
      if (const uint32_t shift = level.tile_shift; shift != 0) {
        row = height - 1 - row;
        const uint32_t tile =
            level.first_tile + (row >> shift) * (((width - 1) >> shift) + 1) + (column >> shift);
        const uint32_t place = load(cache.places + tile);
        if (place == 0) {
          request_tile(cache, tile);
          continue;
        }
        source.texels = cache.pool + uint64_t(place) * kTileAlignment;
        source.width = 1U << shift;
        column &= (1 << shift) - 1;
        row &= (1 << shift) - 1;
      }
      total =
          total + read_texel(source, column, row) * (weight(x - float(i)) * weight(y - float(j)));
    }
  }
  return total;
}

}  // namespace kiln::kernel
