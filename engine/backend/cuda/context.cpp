#include "engine/backend/cuda/context.h"

#include <algorithm>
#include <string>

namespace kiln::cuda {

Context::Context(int ordinal) {
  check(driver().cuDeviceGet(&device_, ordinal), "starting");
  check(driver().cuDeviceGetAttribute(&multiprocessors_, kMultiprocessorCount, device_),
        "starting");
  check(driver().cuDevicePrimaryCtxRetain(&handle_, device_), "starting");
}

LoadedKernel Context::load(const compiler::KernelBinary& binary) const {
  const Driver& calls = *operator->();
  const std::string entry = std::string("kiln_") + kernel::info(binary.stage).name;
  const char* doing = "loading its kernels";
  Handle module = nullptr;
  Handle function = nullptr;
  int blocks = 0;
  check(calls.cuModuleLoadData(&module, binary.image.data()), doing);
  check(calls.cuModuleGetFunction(&function, module, entry.c_str()), doing);
  check(calls.cuFuncSetAttribute(function, kPreferredSharedCarveout, binary.shared_carveout),
        doing);
  check(calls.cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, binary.threads, 0),
        doing);
  return {module, function, uint32_t(binary.threads), std::max(blocks, 1) * multiprocessors()};
}

}  // namespace kiln::cuda
