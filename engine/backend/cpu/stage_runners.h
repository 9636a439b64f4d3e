#pragma once

// The kernels, compiled once for each instruction set.

namespace kiln {

// Takes a kernel::Stage and a kernel::Launch, which each compilation knows under another name.
using StageRunner = void (*)(unsigned stage, const void* launch);

void run_stage_baseline(unsigned stage, const void* launch);
void run_stage_avx2(unsigned stage, const void* launch);

}  // namespace kiln
