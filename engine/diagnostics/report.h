#pragma once

// What `kiln kernels report` and `compare` say about kernels. None of it needs a GPU.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/compiler/compiled_kernel.h"
#include "engine/compiler/setup.h"

namespace kiln::compiler {

// Every stage for these architectures, as a render would get it: shipped, cached or compiled.
// Shipped ones count only if they are from Setup::nvrtc, where that names a compiler. With
// `rebuild`, all are compiled afresh. No architectures means the GPU's, else the shipped ones.
// Throws Error.
std::vector<CompiledKernel> gather_kernels(const Setup& setup, const std::string& architectures,
                                           bool rebuild);

// One sentence for each declared budget, or limit for all kernels, that is passed.
std::vector<std::string> over_budget(const std::vector<CompiledKernel>& kernels);

std::string report_json(const std::vector<CompiledKernel>& kernels);

struct ComparedBuild {
  std::vector<CompiledKernel> kernels;
  // With a GPU, from a render with these kernels; the difference is from the first build's picture.
  std::map<std::string, double> render_seconds = {};
  std::optional<double> picture_difference = {};
};

// All builds must have the same kernels, in the same order.
std::string comparison_table(const std::vector<ComparedBuild>& builds);
std::string comparison_json(const std::vector<ComparedBuild>& builds);

}  // namespace kiln::compiler
