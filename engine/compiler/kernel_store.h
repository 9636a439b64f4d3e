#pragma once

// What a CUDA device asks of this folder: the kernels for its GPU, or why there are none.

#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/compiler/architecture.h"
#include "kernel/data/stage.h"

namespace kiln::compiler {

struct Setup;

struct KernelBinary {
  kernel::Stage stage;
  std::vector<std::byte> image;  // For cuModuleLoadData; the entry point is "kiln_<stage name>".
  int threads = 0;               // The block size that it was compiled for.
  int shared_carveout = -1;      // Preferred percentage of shared memory; -1 is the driver's.
};

// Empty when there are kernels for this GPU or they can be compiled; otherwise why not, and what
// to do about it. Quick: it compiles nothing.
std::string why_no_kernels(const GpuTarget& target);

struct KernelState {
  bool usable = false;
  std::string text;  // For people: precompiled, cached or still to compile; else why_no_kernels().
  std::string toolkit = {};  // What builds or built them, such as "NVRTC 13.0.88".
};

// As quick as why_no_kernels().
KernelState kernel_state(const GpuTarget& target);
KernelState kernel_state(const Setup& setup, const GpuTarget& target);

// Shipped cubins where they fit, else cached ones, else compiles. `status` is called on this
// thread, only when something compiles, with what and why. Throws Error.
std::vector<KernelBinary> load_kernels(const GpuTarget& target,
                                       const std::vector<kernel::Stage>& stages,
                                       const std::function<void(const std::string&)>& status,
                                       const std::stop_token& stop);

// The same, for another set-up than this installation's.
std::vector<KernelBinary> load_kernels(const Setup& setup, const GpuTarget& target,
                                       const std::vector<kernel::Stage>& stages,
                                       const std::function<void(const std::string&)>& status,
                                       const std::stop_token& stop);

}  // namespace kiln::compiler
