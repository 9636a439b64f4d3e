#pragma once

#include "engine/backend/cpu/cpu_device.h"
#include "engine/backend/cuda/cuda_device.h"

namespace kiln {

inline std::unique_ptr<Device> open_device(const DeviceInfo& info) {
  return info.ordinal < 0 ? open_cpu_device() : open_cuda_device(info);
}

}  // namespace kiln
