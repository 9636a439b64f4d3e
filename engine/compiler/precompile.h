#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/compiler/compiled_kernel.h"
#include "engine/compiler/nvrtc.h"
#include "engine/compiler/setup.h"

namespace kiln::compiler {

// Makes the shipped folder hold every stage in these code types, the parts of materials, and no
// other kernel. Returns those that it had to compile; `on_done` sees each. Throws Error.
std::vector<CompiledKernel> precompile(const Setup& setup, const Nvrtc& nvrtc,
                                       const std::vector<CodeType>& codes,
                                       const std::function<void(const CompiledKernel&)>& on_done);

}  // namespace kiln::compiler
