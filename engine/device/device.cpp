#include "engine/device/device.h"

#include <cstring>

namespace kiln {

void Buffer::free() noexcept {
  if (held_.pointer != nullptr) device_.memory().give_back(std::exchange(held_, {}), purpose_);
}

void Buffer::grow(size_t bytes) {
  if (bytes <= held_.bytes) return;
  free();
  held_ = device_.memory().take(bytes, memory_, purpose_);
}

void Buffer::write_bytes(void* place, const void* host, size_t bytes) {
  if (held_.is_on_host) {
    std::memcpy(place, host, bytes);
  } else {
    device_.write(place, host, bytes);
  }
}

}  // namespace kiln
