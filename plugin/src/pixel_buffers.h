#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "engine/base/shared_memory.h"

namespace kiln::plugin {

struct PixelBuffer {
  std::span<float> values;
  std::shared_ptr<const void> owner;

  Array<float> share() const { return {values, owner}; }
};

// Memory for pictures. It is reused, because touching new pages costs more than copying to them.
class PixelBuffers {
 public:
  explicit PixelBuffers(SharedPool pool) : pool_(std::move(pool)) {}

  PixelBuffer take(size_t count);  // Uninitialised.
  PixelBuffer copy(std::span<const float> values);
  void clear() { idle_ = std::make_shared<Idle>(); }

 private:
  struct Block {
    std::shared_ptr<std::byte> memory;
    size_t size = 0;
  };
  struct Idle {
    std::mutex mutex;
    std::vector<Block> blocks;  // The oldest first.
  };

  Block reuse(size_t size);

  SharedPool pool_;
  std::shared_ptr<Idle> idle_ = std::make_shared<Idle>();
};

}  // namespace kiln::plugin
