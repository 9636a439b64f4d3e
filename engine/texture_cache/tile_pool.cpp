#include "engine/texture_cache/tile_pool.h"

#include <algorithm>
#include <bit>

#include "engine/base/tasks.h"

namespace kiln {
namespace {

using kernel::kTileAlignment;

constexpr const char* kPurpose = "the texture cache";
constexpr size_t kMostOpenFiles = 64;
constexpr uint64_t kFewestTiles = 64;  // A shading point needs all of its own at once.
constexpr uint64_t kMostTiles = uint64_t{1} << 28;

uint32_t tiles_along(uint32_t texels, uint32_t shift) { return ((texels - 1) >> shift) + 1; }

size_t room_for_tile(const image::TiledFile& file) {
  return std::max<size_t>(file.tile_bytes(), kTileAlignment);
}

}  // namespace

TilePool::TilePool(Device& device, std::vector<CachedFile> files, uint64_t budget)
    : files_(std::move(files)),
      pool_(device, kPurpose),
      device_images_(device, kPurpose),
      device_levels_(device, kPurpose),
      device_places_(device, kPurpose) {
  std::vector<kernel::CachedImage> images(files_.size());
  uint64_t tiles = 0, all_bytes = kTileAlignment;
  for (size_t index = 0; index < files_.size(); ++index) {
    const auto& [file, skipped] = files_[index];
    if (!file) continue;
    images[index] = {.first_level = uint32_t(levels_.size()),
                     .level_count = file->level_count - skipped,
                     .format = file->sample.format,
                     .srgb = file->sample.srgb,
                     .premultiplied = file->sample.premultiplied};
    const auto shift = uint32_t(std::countr_zero(file->tile_size));
    for (uint32_t level = skipped; level < file->level_count; ++level) {
      const uint32_t width = file->level_width(level), height = file->level_height(level);
      levels_.push_back({uint32_t(tiles), width, height, shift});
      sources_.push_back({file, level});
      const uint64_t count = uint64_t{tiles_along(width, shift)} * tiles_along(height, shift);
      tiles += count;
      all_bytes += count * room_for_tile(*file);
    }
    budget = std::max(budget, kFewestTiles * room_for_tile(*file));
  }
  if (tiles > kMostTiles)
    throw Error(ErrorKind::InvalidArgument, "The .tx files have more than 2^28 tiles");
  places_.resize(tiles);
  most_bytes_at_once_ = all_bytes <= budget ? all_bytes : budget / 2;
  view_.pool = pool_.reserve<uint8_t>(std::min(all_bytes, budget));
  view_.images = device_images_.upload(images);
  view_.levels = device_levels_.upload(levels_);
  view_.places = device_places_.upload(places_);
}

size_t TilePool::level_of(uint32_t tile) const {
  return std::ranges::upper_bound(levels_, tile, {}, &kernel::MipLevel::first_tile) -
         levels_.begin() - 1;
}

size_t TilePool::tile_bytes(uint32_t tile) const {
  return room_for_tile(*sources_[level_of(tile)].file);
}

uint64_t TilePool::bytes_of(std::span<const uint32_t> tiles) const {
  uint64_t bytes = 0;
  for (const uint32_t tile : tiles) bytes += tile_bytes(tile);
  return bytes;
}

image::TileReader TilePool::reader_of(const Shared<image::TiledFile>& file) {
  std::unique_lock lock(readers_mutex_);
  const auto idle = std::ranges::find(idle_readers_, file, &image::TileReader::file);
  if (idle == idle_readers_.end()) {
    lock.unlock();
    return image::TileReader(file);
  }
  image::TileReader reader = std::move(*idle);
  idle_readers_.erase(idle);
  return reader;
}

void TilePool::keep_open(image::TileReader reader) {
  const std::lock_guard lock(readers_mutex_);
  idle_readers_.push_front(std::move(reader));
  if (idle_readers_.size() > kMostOpenFiles) idle_readers_.pop_back();
}

TilePool::Batch TilePool::read(std::span<const uint32_t> tiles) {
  Batch batch = {{tiles.begin(), tiles.end()}, {0}, nullptr};
  for (const uint32_t tile : tiles) batch.starts.push_back(batch.starts.back() + tile_bytes(tile));
  batch.texels = std::make_unique_for_overwrite<std::byte[]>(batch.starts.back());
  const size_t grain = 1 + tiles.size() / (size_t{4} * core_count());
  parallel_for(tiles.size(), grain, [&](size_t index, size_t end) {
    while (index < end) {
      const Shared<image::TiledFile>& file = sources_[level_of(tiles[index])].file;
      image::TileReader reader = reader_of(file);
      for (; index < end && sources_[level_of(tiles[index])].file == file; ++index) {
        const size_t level = level_of(tiles[index]);
        const uint32_t number = tiles[index] - levels_[level].first_tile;
        const uint32_t columns = tiles_along(levels_[level].width, levels_[level].tile_shift);
        reader.read(sources_[level].level, number % columns, number / columns,
                    {&batch.texels[batch.starts[index]], file->tile_bytes()});
      }
      keep_open(std::move(reader));
    }
  });
  return batch;
}

void TilePool::store(const Batch& batch) {
  uint32_t lowest = batch.tiles.front(), highest = batch.tiles.back();
  const auto evict_before = [&](uint64_t end) {
    for (; !by_age_.empty(); by_age_.pop_front()) {
      const uint32_t oldest = by_age_.front();
      const uint64_t start = uint64_t{places_[oldest]} * kTileAlignment;
      if (start < next_byte_ || start >= end) return;
      places_[oldest] = 0;
      lowest = std::min(lowest, oldest);
      highest = std::max(highest, oldest);
    }
  };
  for (size_t first = 0; first < batch.tiles.size();) {
    const size_t from = batch.starts[first];
    const size_t end = std::ranges::upper_bound(batch.starts, from + pool_.bytes() - next_byte_) -
                       batch.starts.begin() - 1;
    if (end == first) {
      evict_before(pool_.bytes());
      next_byte_ = kTileAlignment;
      continue;
    }
    const size_t bytes = batch.starts[end] - from;
    evict_before(next_byte_ + bytes);
    pool_.write(next_byte_, std::span(&batch.texels[from], bytes));
    for (; first < end; ++first) {
      places_[batch.tiles[first]] = (next_byte_ + batch.starts[first] - from) / kTileAlignment;
      by_age_.push_back(batch.tiles[first]);
    }
    next_byte_ += bytes;
  }
  device_places_.write(lowest, std::span(places_).subspan(lowest, highest - lowest + 1));
}

}  // namespace kiln
