// The C interface's list of devices, and its doctor's report.

#include "engine/base/install.h"
#include "engine/base/process.h"
#include "plugin/src/api/boundary.h"
#include "plugin/src/isolated_renderer.h"

using namespace kiln;
using namespace kiln::api;

namespace {

struct OwnedDeviceList : kiln_device_list {
  explicit OwnedDeviceList(plugin::DetectedDevices found)
      : kiln_device_list(), detected(std::move(found)) {
    static_cast<kiln_device_list&>(*this) = to_c<kiln_device_list>(detected);
    for (const auto& device : detected.devices) structs.push_back(to_c<kiln_device>(device));
    for (const kiln_device& device : structs) pointers.push_back(&device);
    device_count = pointers.size();
    devices = pointers.data();
  }

  plugin::DetectedDevices detected;
  std::vector<kiln_device> structs;
  std::vector<const kiln_device*> pointers;
};

}  // namespace

kiln_status kiln_device_list_create(kiln_bool isolated, const kiln_device_list** list) {
  return guarded([&] {
    const kiln_device_list*& result = required(list, "The result");
    constexpr double kStallSeconds = kDefaults<kiln_session_options>.stall_seconds;
    result = new OwnedDeviceList(
        isolated != 0
            ? plugin::IsolatedRenderer("cpu", 0, Tracing::Default, kStallSeconds).detect_devices()
            : plugin::detect_devices());
  });
}

void kiln_device_list_destroy(const kiln_device_list* list) {
  delete static_cast<const OwnedDeviceList*>(list);
}

kiln_status kiln_doctor(char** report) {
  return guarded([&] {
    char*& result = required(report, "The result");
    const ProcessResult doctor =
        run_process({.command = {kiln_program().string(), "doctor"}, .time_limit_seconds = 60});
    // It exits with 1 when it found something wrong, and that is a report too.
    if (doctor.end != ProcessResult::End::Exited || doctor.code > 1) {
      throw Error(ErrorKind::Worker, "kiln doctor " + doctor.describe() + "\n" + doctor.output);
    }
    result = new_text(doctor.output);
  });
}
