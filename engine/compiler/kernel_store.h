#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "kernel/data/stage.h"

namespace kiln::compiler {

struct GpuTarget {
  std::string name;
  int architecture = 0;    // 90 for sm_90.
  int driver_version = 0;  // 13000 for CUDA 13.0.
};

struct KernelBinary {
  kernel::Stage stage;
  std::vector<std::byte> image;  // For cuModuleLoadData; the entry point is "kiln_<stage name>".
  int threads = 0;               // The block size that it was compiled for.
  int shared_carveout = -1;      // Preferred percentage of shared memory; -1 is the driver's.
};

// Empty when there are kernels for this GPU or they can be compiled; otherwise why not, and what
// to do about it. Quick: it compiles nothing.
std::string why_no_kernels(const GpuTarget& target);

// Shipped cubins where they fit, else cached ones, else compiles. `status` is called on this
// thread, only when something compiles, with what and why. Throws Error.
std::vector<KernelBinary> load_kernels(const GpuTarget& target,
                                       const std::vector<kernel::Stage>& stages,
                                       const std::function<void(const std::string&)>& status,
                                       const std::stop_token& stop);

}  // namespace kiln::compiler
