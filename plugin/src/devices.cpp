#include "plugin/src/devices.h"

#include <algorithm>

#include "engine/compiler/kernel_store.h"

namespace kiln::plugin {

DeviceReport report_of(const DeviceChoice& choice) {
  DeviceReport report = {.id = choice.info.id,
                         .name = choice.info.name,
                         .memory_bytes = choice.info.memory_bytes,
                         .architecture = static_cast<uint32_t>(choice.info.architecture),
                         .kernels = "",
                         .why_cpu = choice.why_cpu};
  for (const DeviceInfo& helper : choice.helpers) {
    report.id += "," + helper.id;
    report.name += " + " + helper.name;
    report.memory_bytes = std::min(report.memory_bytes, helper.memory_bytes);
  }
  return report;
}

DetectedDevices detect_devices() {
  const DeviceList list = list_devices();
  DetectedDevices detected{{}, static_cast<uint32_t>(list.driver_version), list.why_no_gpu};
  for (const DeviceInfo& info : list.devices) {
    DeviceReport& report = detected.devices.emplace_back(report_of({info, ""}));
    if (info.ordinal < 0) {
      report.kernels = "Built in";
      continue;
    }
    const compiler::GpuTarget target{info.name, info.architecture, list.driver_version};
    const compiler::KernelState kernels = compiler::kernel_state(target);
    report.usable = kernels.usable;
    report.kernels = kernels.text;
  }
  return detected;
}

}  // namespace kiln::plugin
