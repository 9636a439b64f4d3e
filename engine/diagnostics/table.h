#pragma once

#include <string>
#include <vector>

#include "engine/compiler/compiled_kernel.h"

namespace kiln::compiler {

using TableRow = std::vector<std::string>;

// Lines of text, with the first `text_columns` set left and the others right.
std::string format_table(const std::vector<TableRow>& rows, size_t text_columns);
std::string fixed(double value, int decimals);

// Each cubin's resources and cost, and the total cost for each architecture.
std::string resource_table(const std::vector<CompiledKernel>& kernels);

}  // namespace kiln::compiler
