#pragma once

#include <functional>
#include <optional>
#include <shared_mutex>

#include "engine/texture_cache/tile_pool.h"

namespace kiln {

// Runs programs on a device until they have had all the tiles that they read. So the picture never
// depends on what happened to be loaded.
class TextureCache {
 public:
  // What one stream keeps of the tiles that its programs lack.
  struct Requests {
    explicit Requests(Device& device)
        : status(device, "the texture cache", Memory::Working),
          tiles(device, "the texture cache", Memory::Working) {}
    Buffer status, tiles;
    double loading_seconds = 0;
  };
  using Launch = std::function<void()>;

  explicit TextureCache(Device& device) : device_(device) {}

  // `files` has an entry for each of the scene's images. The tiles stay while they are the same.
  kernel::TextureCacheView reset(std::vector<CachedFile> files);

  // Gives `view` what belongs to its stream. `items` has room for those of any launch, or is null.
  void attach(Requests& requests, kernel::Shaded* items, kernel::TextureCacheView& view);

  // Calls `launch`, whose programs read `view`, until all `items` are done. Streams may do so side
  // by side. Throws DamagedTiles.
  void run(Requests& requests, Stream& stream, kernel::TextureCacheView& view, uint32_t items,
           const Launch& launch, const std::stop_token& stop);

 private:
  class Repeats;

  Device& device_;
  std::optional<TilePool> pool_;
  std::mutex serving_;         // One stream at a time loads tiles, and then uses them.
  std::shared_mutex reading_;  // Shared by running kernels.
  std::mutex turnstile_;       // Keeps new readers out while a writer waits.
};

}  // namespace kiln
