#pragma once

#include "plugin/cli/command.h"

namespace kiln::cli {

void add_kernels_compare(Command& kernels);
void add_kernels_tune(Command& kernels);

}  // namespace kiln::cli
