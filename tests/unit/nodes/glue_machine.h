#pragma once

#include <string>

#include "kernel/closure/closures.h"
#include "kernel/geometry/surface.h"

namespace kiln::test {

// Runs the PTX of shader::generate_source(), with the CPU's build of each operation in place of its
// fragment. Throws on a line that it does not know, and on reading a register that holds nothing.
void run_glue(const std::string& source, const kernel::CodeBlock* code,
              const kernel::ShadingPoint& point, kernel::Closures& closures);

}  // namespace kiln::test
