#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/compiler/architecture.h"
#include "engine/compiler/setup.h"

namespace kiln::compiler {

// One copy of NVIDIA's run-time compiler. It is only ever loaded by a compile process.
struct Nvrtc {
  std::filesystem::path library;
  std::string version;  // "13.0.88".
  int cuda_version = 0;
  std::vector<int> architectures;  // Those that Kiln supports, too.
  std::string problem;             // Why it cannot be used at all; empty if it can.

  bool builds(int architecture) const;
  // The best that it can make for this GPU and driver, if anything.
  std::optional<CodeType> code_for(const GpuTarget& target) const;
  // Completes "NVRTC at <library> …" when code_for() gives nothing.
  std::string why_unfit(const GpuTarget& target) const;
};

// Tries the library on an empty kernel, once: the answer is cached until the file changes.
Nvrtc inspect_nvrtc(const std::filesystem::path& library, const Setup& setup,
                    const std::stop_token& stop = {});

struct NvrtcChoice {
  std::optional<Nvrtc> nvrtc;
  std::string why_none;
};

// The first that makes cubins for the GPU, else the first that makes PTX for it.
NvrtcChoice choose_nvrtc(const Setup& setup, const GpuTarget& target,
                         const std::stop_token& stop = {});
// The first that builds all of the code types, else the first that works.
NvrtcChoice choose_nvrtc(const Setup& setup, const std::vector<CodeType>& wanted);

// A sentence on how to get a compiler that suits the driver; 0 is any driver.
std::string how_to_get_nvrtc(int driver_version);

}  // namespace kiln::compiler
