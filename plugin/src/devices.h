#pragma once

#include <string>
#include <vector>

#include "engine/backend/device_list.h"

namespace kiln::plugin {

// See kiln_device.
struct DeviceReport {
  std::string id;
  std::string name;
  uint64_t memory_bytes = 0;
  uint32_t architecture = 0;
  bool usable = true;
  std::string kernels;
  std::string why_cpu;
};

struct DetectedDevices {
  std::vector<DeviceReport> devices;
  uint32_t driver_version = 0;
  std::string why_no_gpu;
};

DetectedDevices detect_devices();
DeviceReport report_of(const DeviceChoice& choice);  // Leaves `kernels` empty.

}  // namespace kiln::plugin
