#pragma once

// NVRTC runs in a process of its own: only a kill cancels it promptly, and its crashes and its
// hunger for memory must not reach the renderer.

#include <stop_token>

#include "engine/compiler/job.h"
#include "engine/compiler/setup.h"

namespace kiln::compiler {

// Every failure but a cancel, which is thrown, is in the outcome.
Outcome run_compile_job(const Job& job, const Setup& setup, const std::stop_token& stop);

// The body of that process. Throws Error.
void serve_compile_job();

}  // namespace kiln::compiler
