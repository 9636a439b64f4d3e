#pragma once

#include "engine/compiler/job.h"

namespace kiln::compiler {

// Loads the job's NVRTC and calls it. For a process that ends afterwards: it frees nothing.
Outcome compile_in_this_process(const Job& job);

}  // namespace kiln::compiler
