#include "plugin/src/frame_store.h"

#include <algorithm>

#include "engine/base/error.h"

namespace kiln::plugin {
namespace {

constexpr uint64_t kMostBytesInMemory = 512 << 20;

}  // namespace

void FrameStore::lay_out(const Tile& first) {
  uint64_t bytes = 0;
  for (const PassPixels& pass : first.passes) {
    passes_.push_back({.name = std::string(pass.name),
                       .channels = pass.channels,
                       .requested = pass.requested,
                       .offset = bytes});
    bytes += uint64_t{frame_.width} * frame_.height * pass.channels * sizeof(float);
  }
  file_ = bytes > kMostBytesInMemory ? OpenFile::temporary() : OpenFile::in_memory();
}

uint64_t FrameStore::offset_of(const Pass& pass, uint32_t x, uint32_t y) const {
  const uint64_t pixel = uint64_t{y - frame_.y} * frame_.width + (x - frame_.x);
  return pass.offset + pixel * pass.channels * sizeof(float);
}

void FrameStore::add(const Tile& tile) {
  if (!file_) lay_out(tile);
  samples_ = std::max(samples_, tile.samples);
  for (size_t index = 0; index < passes_.size(); ++index) {
    const size_t length = size_t{tile.rect.width} * passes_[index].channels;
    for (uint32_t row = 0; row < tile.rect.height; ++row) {
      file_->write(offset_of(passes_[index], tile.rect.x, tile.rect.y + row),
                   std::as_bytes(tile.passes.at(index).values.subspan(row * length, length)));
    }
  }
}

std::vector<float> FrameStore::read(const Pass& pass, const scene::Rect& rect) const {
  const size_t length = size_t{rect.width} * pass.channels;
  std::vector<float> values(length * rect.height);
  for (uint32_t row = 0; row < rect.height; ++row) {
    if (!file_->read(offset_of(pass, rect.x, rect.y + row),
                     std::as_writable_bytes(std::span(values).subspan(row * length, length))))
      throw Error(ErrorKind::Internal, "A part of the frame was not rendered");
  }
  return values;
}

}  // namespace kiln::plugin
