#pragma once

#include <functional>
#include <span>
#include <string>

#include "engine/base/array.h"
#include "engine/base/image_source.h"
#include "kernel/data/behaviours.h"
#include "kernel/data/material.h"

struct KilnImageInfo;

namespace kiln::image {

using kernel::TexelFormat;

// Pixels as the kernels sample them. As in Cycles, colours are premultiplied in their stored
// encoding, and sRGB is decoded after filtering.
struct Texture {
  TexelFormat format = TexelFormat::Missing;
  uint32_t width = 0;
  uint32_t height = 0;
  Array<std::byte> texels;     // Bottom row first; all finite.
  bool srgb = false;           // Otherwise scene linear or data.
  bool premultiplied = false;  // False for data, and for channel-packed or ignored alpha.
  std::string warning;         // Why it is missing or will differ from Cycles; names the image.
};

// Safe to call from many threads. An unreadable image gives a Missing texture, not an error.
// The last two arguments are those of scene::Settings.
Texture load_texture(const ImageSource& source, const std::string& color_config,
                     BlenderVersion version);

bool is_premultiplied(const ImageSource& source);

// Makes a texture of a part of a file. `read` fills rows that have room for RGBA.
using ReadRows = std::function<void(std::span<std::byte>)>;
using Converter = std::function<Texture(uint32_t width, uint32_t height, const ReadRows& read)>;
Converter converter_for(const KilnImageInfo& info, const ImageSource& source,
                        const std::string& color_config, BlenderVersion version);

}  // namespace kiln::image
