#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "engine/base/array.h"

namespace kiln {

enum class AlphaMode : uint32_t { Straight, Premultiplied, ChannelPacked, Ignored };

// Where a texture's pixels come from: the first of `bytes`, `floats`, `file` and `path` that is
// not empty. With none, or when it cannot be read, the texture is Cycles' magenta.
struct ImageSource {
  std::string name;
  std::string path;
  Array<std::byte> file;  // The contents of an image file.

  // Pixels that the host decoded: RGBA, bottom row first.
  uint32_t width = 0;
  uint32_t height = 0;
  Array<uint8_t> bytes;  // As in the file: still in `color_space`, alpha as `alpha` says.
  Array<float> floats;   // Scene linear; premultiplied unless data or channel packed.

  std::string color_space = "sRGB";
  std::string
      color_transform;   // If not empty, the way to scene linear, as an OpenColorIO CTF file.
  bool is_data = false;  // The colour space asks for no conversion.
  AlphaMode alpha = AlphaMode::Straight;
  uint32_t movie_frame = 0;  // Which picture of a movie, from 0.
};

}  // namespace kiln
