#pragma once

#include <string>

#include "engine/compiler/setup.h"
#include "engine/gpus/gpu_detection.h"

namespace kiln::compiler {

struct Diagnosis {
  bool gpu_usable = false;
  std::string text;  // Lines for people: what was found, and what to do about what was not.
  bool has_bad_settings = false;
};

// Driver, GPUs, compilers, kernels and cache. It compiles no kernel. The first form loads NVIDIA's
// driver into this process, and reports bad settings rather than throwing.
Diagnosis diagnose();
Diagnosis diagnose(const Setup& setup, const DetectedGpus& detected);

}  // namespace kiln::compiler
