#pragma once

#include <vector>

#include "engine/scene/items.h"

namespace kiln {

// What is rendered of the frame, in pixels that are `divider` times as large.
scene::Rect region_of(const scene::Settings& settings, uint32_t divider);

// The tiles of a region, each at most `size` on a side and all about alike. None exceeds the first.
std::vector<scene::Rect> split_into_tiles(const scene::Rect& region, uint32_t size);

uint64_t pixels_of_largest_tile(const scene::Rect& region, uint32_t size);

}  // namespace kiln
