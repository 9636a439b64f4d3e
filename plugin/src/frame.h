#pragma once

#include <algorithm>
#include <span>

#include "engine/scene/items.h"

namespace kiln::plugin {

// Copies a tile's pixels to their place in those of `frame`, which contains it.
inline void paste(std::span<const float> tile_values, const scene::Rect& tile,
                  std::span<float> frame_values, const scene::Rect& frame, size_t channels) {
  const size_t row_length = tile.width * channels;
  for (size_t row = 0; row < tile.height; ++row) {
    const size_t first_pixel = (tile.y - frame.y + row) * frame.width + (tile.x - frame.x);
    std::ranges::copy(tile_values.subspan(row * row_length, row_length),
                      frame_values.subspan(first_pixel * channels).begin());
  }
}

}  // namespace kiln::plugin
