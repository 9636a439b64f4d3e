#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::compiler {

inline constexpr int kOldestArchitecture = 75;
inline constexpr int kOldestCuda = 12000;  // The first with C++20.

struct GpuTarget {
  std::string name;
  int architecture = 0;    // 90 for sm_90.
  int driver_version = 0;  // 13000 for CUDA 13.0.
};

// What a compile produces: a cubin, or PTX that the driver translates when it is loaded.
struct CodeType {
  int architecture = 0;
  bool ptx = false;

  std::string name() const;  // "sm_90" or "compute_90".
  // Whether this, made by the compiler of that CUDA version, loads on the GPU.
  bool runs_on(const GpuTarget& target, int cuda_version) const;
  auto operator<=>(const CodeType&) const = default;
};

// What a release ships: cubins from Turing to Blackwell, and PTX for every other GPU.
std::vector<CodeType> release_code_types();

struct ArchitectureRequest {
  std::vector<CodeType> named;  // Sorted, each once.
  bool native = false;
  bool all = false;
};

// Reads "native", "all" and names such as 86, 8.6, sm_86, compute_86, 8.6+PTX and 86-real, with
// spaces, commas or semicolons between them. Throws Error for anything else.
ArchitectureRequest parse_architectures(std::string_view text);

std::string cuda_version_name(int cuda_version);  // "13.0".

}  // namespace kiln::compiler
