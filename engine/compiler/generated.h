#pragma once

#include "engine/compiler/kernel_store.h"

namespace kiln::compiler {

// A shading stage with the text of shader::generate_source() in place of the interpreter, from the
// cache or else from NVRTC. Throws Error; a failed compile is noted in the cache's log.
KernelBinary load_generated_kernel(const GpuTarget& target, kernel::Stage stage,
                                   const std::string& programs, const std::stop_token& stop);

}  // namespace kiln::compiler
