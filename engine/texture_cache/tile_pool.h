#pragma once

#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "engine/device/device.h"
#include "engine/image/tiled_file.h"

namespace kiln {

// An image of the cache. Simplify may leave out its finest levels.
struct CachedFile {
  Shared<image::TiledFile> file;  // Null for an image that is loaded whole.
  uint32_t skipped_levels = 0;
  bool operator==(const CachedFile&) const = default;
};

// The tiles that are on a device. They lie in a ring, where the newest replace the oldest, so a
// batch is uploaded in one piece and kernels need not say what they have used.
class TilePool {
 public:
  struct Batch {
    std::vector<uint32_t> tiles;
    std::vector<size_t> starts;  // In `texels`, and then its size.
    std::unique_ptr<std::byte[]> texels;
  };

  TilePool(Device& device, std::vector<CachedFile> files, uint64_t budget);

  const std::vector<CachedFile>& files() const { return files_; }
  const kernel::TextureCacheView& view() const { return view_; }
  size_t tile_count() const { return places_.size(); }
  bool has(uint32_t tile) const { return places_[tile] != 0; }
  uint64_t bytes_of(std::span<const uint32_t> tiles) const;
  // So much can be stored without replacing any of it.
  uint64_t most_bytes_at_once() const { return most_bytes_at_once_; }

  // Decodes them on all cores. They must be in order. Throws DamagedTiles.
  Batch read(std::span<const uint32_t> tiles);
  // No kernel may be reading the pool.
  void store(const Batch& batch);

 private:
  size_t level_of(uint32_t tile) const;
  size_t tile_bytes(uint32_t tile) const;
  image::TileReader reader_of(const Shared<image::TiledFile>& file);
  void keep_open(image::TileReader reader);

  struct Source {
    Shared<image::TiledFile> file;
    uint32_t level;
  };

  std::vector<CachedFile> files_;
  std::vector<kernel::MipLevel> levels_;
  std::vector<Source> sources_;  // Of each level.
  std::vector<uint32_t> places_;
  std::deque<uint32_t> by_age_;
  uint64_t next_byte_ = kernel::kTileAlignment;
  uint64_t most_bytes_at_once_ = 0;
  Buffer pool_, device_images_, device_levels_, device_places_;
  kernel::TextureCacheView view_ = {};

  std::mutex readers_mutex_;
  std::deque<image::TileReader> idle_readers_;
};

}  // namespace kiln
