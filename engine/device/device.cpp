#include "engine/device/device.h"

#include "engine/base/error.h"
#include "engine/device/cpu/cpu_device.h"
#include "engine/device/cuda/cuda_device.h"

namespace kiln {

std::unique_ptr<Device> open_device(const DeviceInfo& info) {
  return info.ordinal < 0 ? open_cpu_device() : open_cuda_device(info);
}

void Buffer::free() noexcept {
  if (pointer_ == nullptr) return;
  device_.release(pointer_, memory_);
  if (memory_ == Memory::Device) device_.used_bytes_ -= bytes_;
  pointer_ = nullptr;
  bytes_ = 0;
}

void Buffer::grow(size_t bytes) {
  if (bytes <= bytes_) return;
  free();
  pointer_ = device_.allocate(bytes, memory_);
  if (pointer_ == nullptr) {
    const auto megabytes = [](uint64_t count) {
      return std::to_string((count + (1 << 20) - 1) >> 20) + " MB";
    };
    throw Error(ErrorKind::OutOfMemory,
                "The device is out of memory: " + megabytes(bytes) + " are needed for " + purpose_ +
                    ", " + megabytes(device_.free_bytes()) + " are free, and Kiln already uses " +
                    megabytes(device_.used_bytes()));
  }
  bytes_ = bytes;
  if (memory_ == Memory::Device) device_.used_bytes_ += bytes;
}

}  // namespace kiln
