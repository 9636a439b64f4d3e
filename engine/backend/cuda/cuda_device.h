#pragma once

#include "engine/backend/device_list.h"
#include "engine/device/device.h"

namespace kiln {

std::unique_ptr<Device> open_cuda_device(const DeviceInfo& info);

}  // namespace kiln
