#include "engine/schedule/tiling.h"

#include <algorithm>

namespace kiln {
namespace {

uint32_t divide_up(uint32_t value, uint32_t by) { return (value + by - 1) / by; }

uint32_t even_step(uint32_t length, uint32_t most) {
  return divide_up(length, divide_up(length, most));
}

}  // namespace

scene::Rect region_of(const scene::Settings& settings, uint32_t divider) {
  const scene::Rect& border = settings.border;
  const scene::Rect full = border.width > 0 && border.height > 0
                               ? border
                               : scene::Rect{0, 0, settings.width, settings.height};
  const uint32_t x = full.x / divider;
  const uint32_t y = full.y / divider;
  return {x, y, divide_up(full.x + full.width, divider) - x,
          divide_up(full.y + full.height, divider) - y};
}

std::vector<scene::Rect> split_into_tiles(const scene::Rect& region, uint32_t size) {
  const uint32_t width = even_step(region.width, size);
  const uint32_t height = even_step(region.height, size);
  std::vector<scene::Rect> tiles;
  for (uint32_t y = 0; y < region.height; y += height) {
    for (uint32_t x = 0; x < region.width; x += width) {
      tiles.push_back({region.x + x, region.y + y, std::min(width, region.width - x),
                       std::min(height, region.height - y)});
    }
  }
  return tiles;
}

uint64_t pixels_of_largest_tile(const scene::Rect& region, uint32_t size) {
  return uint64_t{even_step(region.width, size)} * even_step(region.height, size);
}

}  // namespace kiln
