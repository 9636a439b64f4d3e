#pragma once

// A .tx file: an image in tiles, with mipmaps.

#include <memory>
#include <span>
#include <string>

#include "engine/base/error.h"
#include "engine/base/shared.h"
#include "engine/image/texture.h"

struct KilnImageReader;

namespace kiln::image {

// For a file that opened, and then failed to give a tile.
struct DamagedTiles : Error {
  DamagedTiles(std::string file, const std::string& why)
      : Error(ErrorKind::File, file + " cannot be read: " + why), path(std::move(file)) {}
  std::string path;
};

// Whether the image's `mipmap_path` names a file that is current, and has all its levels.
bool has_tiled_file(const ImageSource& source);

struct TiledFile {
  // Null unless has_tiled_file(). The last two arguments are those of scene::Settings.
  static Shared<TiledFile> open(const ImageSource& source, const std::string& color_config,
                                BlenderVersion version);

  uint32_t level_width(uint32_t level) const { return std::max(width >> level, 1U); }
  uint32_t level_height(uint32_t level) const { return std::max(height >> level, 1U); }

  std::string path;
  uint32_t width, height;
  uint32_t tile_size;
  uint32_t level_count;  // The last one is a single tile.
  Texture sample;        // One texel, which says how all of them are stored.
  Converter converter;   // Empty where Blender has written them ready to use.

  size_t tile_bytes() const { return sample.texels.size() * tile_size * tile_size; }
};

// An open file, for one thread at a time. Both functions throw DamagedTiles.
class TileReader {
 public:
  explicit TileReader(Shared<TiledFile> file);

  // Rows of tiles, and of their texels, count from the top.
  void read(uint32_t level, uint32_t column, uint32_t row, std::span<std::byte> tile);
  const Shared<TiledFile>& file() const { return file_; }

 private:
  Shared<TiledFile> file_;
  std::shared_ptr<KilnImageReader> reader_;
};

}  // namespace kiln::image
