#include "engine/backend/cuda/driver.h"

#include <string>

#include "engine/base/error.h"
#include "engine/base/shared_library.h"
#include "engine/base/system_names.h"

namespace kiln::cuda {
namespace {

constexpr Result kLaunchTimeout = 702;
constexpr const char* kAfterReset =
    ". The system reset the driver, because the GPU did not answer the display in time. Render "
    "again, with fewer other programs on this GPU";

}  // namespace

const Driver& driver() {
  static const Driver kDriver = [] {
    const SharedLibrary library(system_names().cuda_driver);
    if (!library)
      throw Error(ErrorKind::Device, "NVIDIA's driver cannot be opened: " + library.why_not());
    Driver functions;
#define KILN_BIND(name, suffix, ...) library.bind(functions.name, #name suffix);
    KILN_CUDA_FUNCTIONS(KILN_BIND)
#undef KILN_BIND
    return functions;
  }();
  return kDriver;
}

void check(Result result, const char* doing) {
  if (result == 0) return;
  const char* name = nullptr;
  const char* meaning = nullptr;
  driver().cuGetErrorName(result, &name);
  driver().cuGetErrorString(result, &meaning);
  throw Error(result == kOutOfMemory ? ErrorKind::OutOfMemory : ErrorKind::Device,
              std::string("The GPU failed while ") + doing + ": " +
                  (meaning != nullptr ? meaning : "unknown error") + " (" +
                  (name != nullptr ? name : std::to_string(result)) + ")" +
                  (result == kLaunchTimeout ? kAfterReset : ""));
}

}  // namespace kiln::cuda
