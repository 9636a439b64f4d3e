// `kiln devices`: lists the devices that can render.

#include "plugin/src/devices.h"

#include <cstdio>

#include "plugin/cli/command.h"

namespace kiln::cli {
namespace {

int print_devices() {
  const plugin::DetectedDevices detected = plugin::detect_devices();
  for (const plugin::DeviceReport& device : detected.devices) {
    std::printf("%-8s%s", device.id.c_str(), device.name.c_str());
    if (device.architecture != 0) std::printf(", sm_%u", device.architecture);
    std::printf(", %.1f GiB. Kernels: %s\n", static_cast<double>(device.memory_bytes) / (1U << 30),
                device.kernels.c_str());
  }
  if (!detected.why_no_gpu.empty()) std::printf("No GPU: %s\n", detected.why_no_gpu.c_str());
  return 0;
}

}  // namespace

void add_devices_command(Command& kiln) {
  kiln.subcommand("devices", "List the devices that can render").on_run(print_devices);
}

}  // namespace kiln::cli
