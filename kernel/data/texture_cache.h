#pragma once

// Mipmapped images, whose tiles the host loads once a program has asked for them.

#include "kernel/data/material.h"

namespace kiln::kernel {

// Its tiles are numbered row by row from the top, as in the file.
struct alignas(16) MipLevel {
  uint32_t first_tile;
  uint32_t width, height;
  uint32_t tile_shift;  // A tile has 2 to this power texels on a side.
};

struct alignas(16) CachedImage {
  uint32_t first_level;
  uint32_t level_count;  // 0 for an image that is loaded whole.
  TexelFormat format;
  uint16_t srgb, premultiplied;
};

constexpr uint32_t kTileAlignment = 256;

// How far an item of a shading stage has got.
enum class Shaded : uint32_t {
  Done,
  Missed,     // It lacked a tile, and has written nothing.
  Rehearsed,  // It had all its tiles, and has yet to write its AOVs.
};

struct TextureCacheView {
  const CachedImage* images;  // One for each of SceneView::images. Null without a cache.
  const MipLevel* levels;
  const uint32_t* places;  // Of each tile in `pool`, over kTileAlignment. 0 until it is loaded.
  const uint8_t* pool;
  float bias;          // Added to each level.
  float world_spread;  // The most by which the world is blurred where it is a light.

  // The rest belongs to one stream.
  struct Status {
    uint32_t is_incomplete;
    uint32_t running_item;  // Only the CPU needs to be told.
  }* status;
  uint32_t* requests;  // A bit for each tile.
  Shaded* items;       // Null where the host repeats all its items.
  // A repeat runs the unfinished items in this range. The first attempt has an `end` of 0.
  uint32_t first, end;
};

}  // namespace kiln::kernel
