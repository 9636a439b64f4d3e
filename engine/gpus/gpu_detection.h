#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/compiler/architecture.h"

namespace kiln::compiler {

struct DetectedGpu {
  GpuTarget target;
  uint64_t memory_bytes = 0;
  std::string why_no_context = {};  // Only try_contexts() finds out.
};

struct DetectedGpus {
  std::vector<DetectedGpu> gpus;  // All, in CUDA's order, whether Kiln can use them or not.
  int driver_version = 0;         // 0 without a driver.
  std::string why_none;           // With what to do.
};

// Loads NVIDIA's driver into this process. It needs nothing else of the engine, so that the build
// can ask it what `native` means.
DetectedGpus detect_gpus();

// Starts each GPU as a render would, which takes a moment and some of its memory.
void try_contexts(DetectedGpus& detected);

}  // namespace kiln::compiler
