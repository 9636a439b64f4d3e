#include "engine/texture_cache/texture_cache.h"

#include <algorithm>
#include <bit>

namespace kiln {
namespace {

using Status = kernel::TextureCacheView::Status;

constexpr uint64_t kShareOfFreeMemory = 3;
constexpr uint64_t kLargestPool = uint64_t{8} << 30;
constexpr size_t kTilesInBatch = 4096;  // It bounds the host's copy, and the wait for a cancel.

size_t words_for(size_t tiles) { return (tiles + 31) / 32; }

}  // namespace

class TextureCache::Repeats {
 public:
  Repeats(TextureCache& cache, Stream& stream, kernel::TextureCacheView& view, const Launch& launch,
          const std::stop_token& stop)
      : cache_(cache), stream_(stream), view_(view), launch_(launch), stop_(stop) {}

  // Returns whether all the items in the range are done.
  bool attempt(uint32_t first, uint32_t end) {
    view_.first = first;
    view_.end = end;
    launch_();
    Status status = {};
    stream_.read(&status, view_.status, sizeof status);
    return status.is_incomplete == 0;
  }

  // After an attempt that failed. Items whose tiles do not fit together are run apart.
  void complete(TilePool& pool, uint32_t first, uint32_t end) {
    uint64_t loaded = 0;
    do {
      const std::vector<uint32_t> tiles = take_requests(pool);
      loaded += pool.bytes_of(tiles);
      if (loaded > pool.most_bytes_at_once()) return complete_halves(pool, first, end);
      load(pool, tiles);
    } while (!attempt(first, end));
  }

 private:
  void complete_halves(TilePool& pool, uint32_t first, uint32_t end) {
    if (end - first == 1) {
      throw Error(ErrorKind::OutOfMemory,
                  "The texture cache is too small for the tiles that are needed at once");
    }
    const uint32_t middle = first + (end - first) / 2;
    if (!attempt(first, middle)) complete(pool, first, middle);
    if (!attempt(middle, end)) complete(pool, middle, end);
  }

  std::vector<uint32_t> take_requests(const TilePool& pool) {
    throw_if_stopped(stop_);
    std::vector<uint32_t> words(words_for(pool.tile_count())), tiles;
    stream_.read(words.data(), view_.requests, words.size() * sizeof words[0]);
    cache_.device_.clear(view_.requests, words.size() * sizeof words[0]);
    cache_.device_.clear(view_.status, sizeof(Status));
    for (size_t word = 0; word < words.size(); ++word) {
      for (uint32_t bits = words[word]; bits != 0; bits &= bits - 1) {
        const auto tile = uint32_t(32 * word + std::countr_zero(bits));
        if (!pool.has(tile)) tiles.push_back(tile);
      }
    }
    return tiles;
  }

  void load(TilePool& pool, std::span<const uint32_t> tiles) {
    for (size_t first = 0; first < tiles.size(); first += kTilesInBatch) {
      throw_if_stopped(stop_);
      const TilePool::Batch batch =
          pool.read(tiles.subspan(first, std::min(kTilesInBatch, tiles.size() - first)));
      const std::lock_guard waiting(cache_.turnstile_);
      const std::lock_guard writing(cache_.reading_);
      pool.store(batch);
    }
  }

  TextureCache& cache_;
  Stream& stream_;
  kernel::TextureCacheView& view_;
  const Launch& launch_;
  const std::stop_token& stop_;
};

kernel::TextureCacheView TextureCache::reset(std::vector<CachedFile> files) {
  if (pool_ && pool_->files() == files) return pool_->view();
  pool_.reset();
  if (std::ranges::none_of(files, [](const CachedFile& each) { return each.file != nullptr; }))
    return {};
  const uint64_t budget = std::min(device_.free_bytes() / kShareOfFreeMemory, kLargestPool);
  return pool_.emplace(device_, std::move(files), budget).view();
}

void TextureCache::attach(Requests& requests, kernel::Shaded* items,
                          kernel::TextureCacheView& view) {
  if (!pool_ || view.images == nullptr) return;
  const size_t words = words_for(pool_->tile_count());
  view.status = requests.status.reserve<Status>(1);
  view.requests = requests.tiles.reserve<uint32_t>(words);
  view.items = items;
  device_.clear(view.status, sizeof(Status));
  device_.clear(view.requests, words * sizeof(uint32_t));
}

void TextureCache::run(Requests& requests, Stream& stream, kernel::TextureCacheView& view,
                       uint32_t items, const Launch& launch, const std::stop_token& stop) {
  if (!pool_ || view.images == nullptr) return launch();
  Repeats repeats(*this, stream, view, launch, stop);
  {
    std::unique_lock waiting(turnstile_);
    const std::shared_lock reading(reading_);
    waiting.unlock();
    if (repeats.attempt(0, 0)) return;
  }
  const Stopwatch watch;
  const std::lock_guard serving(serving_);
  repeats.complete(*pool_, 0, items);
  requests.loading_seconds += watch.seconds();
}

}  // namespace kiln
