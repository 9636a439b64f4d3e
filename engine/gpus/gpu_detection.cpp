#include "engine/gpus/gpu_detection.h"

#include <array>

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/base/shared_library.h"
#include "engine/base/system_names.h"

namespace kiln::compiler {
namespace {

// From cuda.h.
constexpr int kOutOfMemory = 2;
constexpr int kStubLibrary = 34;
constexpr int kNoDevice = 100;
constexpr int kDriverMismatch = 803;
constexpr int kComputeCapabilityMajor = 75;
constexpr int kComputeCapabilityMinor = 76;

std::string explain(int result) {
  if (result == kOutOfMemory)
    return "The GPU's memory is full. Close the programs that `nvidia-smi` lists for it.";
  if (result == kStubLibrary) {
    return "libcuda.so.1 is the CUDA toolkit's stub, not a driver. Take the toolkit's stubs "
           "folder out of LD_LIBRARY_PATH.";
  }
  if (result == kDriverMismatch) {
    return "NVIDIA's driver and its kernel module are of different versions. Restart the computer.";
  }
  if (result != kNoDevice) {
    return "NVIDIA's driver does not start (CUDA error " + std::to_string(result) +
           "). Restart the computer, and see that `nvidia-smi` works.";
  }
  const std::string visible = environment_variable("CUDA_VISIBLE_DEVICES");
  if (!visible.empty()) {
    return "NVIDIA's driver finds no GPU among CUDA_VISIBLE_DEVICES=" + visible + ". Unset that.";
  }
  return "NVIDIA's driver finds no GPU. See that `nvidia-smi` lists one, and that "
         "CUDA_VISIBLE_DEVICES is not set.";
}

template <typename... Arguments>
void call(const SharedLibrary& driver, const char* name, Arguments... arguments) {
  int (*function)(Arguments...) = nullptr;
  driver.bind(function, name);
  if (const int result = function(arguments...)) throw Error(ErrorKind::Device, explain(result));
}

DetectedGpu query_gpu(const SharedLibrary& driver, int ordinal, int driver_version) {
  int device = 0;
  int major = 0;
  int minor = 0;
  size_t bytes = 0;
  std::array<char, 256> name{};
  call(driver, "cuDeviceGet", &device, ordinal);
  call(driver, "cuDeviceGetName", name.data(), int(name.size()) - 1, device);
  call(driver, "cuDeviceGetAttribute", &major, kComputeCapabilityMajor, device);
  call(driver, "cuDeviceGetAttribute", &minor, kComputeCapabilityMinor, device);
  call(driver, "cuDeviceTotalMem_v2", &bytes, device);
  return {{name.data(), major * 10 + minor, driver_version}, bytes};
}

}  // namespace

DetectedGpus detect_gpus() {
  DetectedGpus detected;
  const SharedLibrary driver(system_names().cuda_driver);
  if (!driver) {
    detected.why_none = std::string("NVIDIA's driver (") + system_names().cuda_driver +
                        ") is not installed. If this computer has an NVIDIA GPU, "
                        "install driver 525 or later.";
    return detected;
  }
  try {
    int count = 0;
    call(driver, "cuDriverGetVersion", &detected.driver_version);
    call(driver, "cuInit", 0U);
    call(driver, "cuDeviceGetCount", &count);
    if (count == 0) detected.why_none = explain(kNoDevice);
    for (int ordinal = 0; ordinal < count; ++ordinal) {
      detected.gpus.push_back(query_gpu(driver, ordinal, detected.driver_version));
    }
  } catch (const Error& error) {
    detected.why_none = error.what();
  }
  return detected;
}

void try_contexts(DetectedGpus& detected) {
  const SharedLibrary driver(system_names().cuda_driver);
  for (size_t ordinal = 0; ordinal < detected.gpus.size(); ++ordinal) {
    try {
      int device = 0;
      void* context = nullptr;
      call(driver, "cuDeviceGet", &device, int(ordinal));
      call(driver, "cuDevicePrimaryCtxRetain", &context, device);
      call(driver, "cuDevicePrimaryCtxRelease_v2", device);
    } catch (const Error& error) {
      detected.gpus[ordinal].why_no_context = error.what();
    }
  }
}

}  // namespace kiln::compiler
