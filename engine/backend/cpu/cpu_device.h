#pragma once

#include "engine/backend/device_list.h"
#include "engine/device/device.h"

namespace kiln {

DeviceInfo cpu_info();
std::unique_ptr<Device> open_cpu_device();

}  // namespace kiln
