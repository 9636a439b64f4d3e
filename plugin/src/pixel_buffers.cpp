#include "plugin/src/pixel_buffers.h"

#include <algorithm>

namespace kiln::plugin {
namespace {

// A viewport shows one picture, has a newer one waiting, and has two on their way.
constexpr size_t kMostIdle = 4;

}  // namespace

PixelBuffers::Block PixelBuffers::reuse(size_t size) {
  const std::lock_guard lock(idle_->mutex);
  const auto found = std::ranges::find_if(idle_->blocks, [&](auto& b) { return b.size >= size; });
  if (found == idle_->blocks.end()) return {};
  Block block = std::move(*found);
  idle_->blocks.erase(found);
  return block;
}

PixelBuffer PixelBuffers::take(size_t count) {
  const size_t size = count * sizeof(float);
  Block block = reuse(size);
  if (!block.memory) block = {pool_.allocate(size), size};
  const auto put_back = [block, home = std::weak_ptr(idle_)](const void*) {
    const std::shared_ptr<Idle> idle = home.lock();
    if (!idle) return;
    const std::lock_guard lock(idle->mutex);
    if (idle->blocks.size() == kMostIdle) idle->blocks.erase(idle->blocks.begin());
    idle->blocks.push_back(block);
  };
  auto* values = reinterpret_cast<float*>(block.memory.get());
  return {{values, count}, {values, put_back}};
}

PixelBuffer PixelBuffers::copy(std::span<const float> values) {
  PixelBuffer buffer = take(values.size());
  parallel_copy(std::as_bytes(values), std::as_writable_bytes(buffer.values).data());
  return buffer;
}

}  // namespace kiln::plugin
