#pragma once

// Runs compiles side by side, as far as cores and memory allow, and fills the cache.

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/compiler/compiled_kernel.h"
#include "engine/compiler/nvrtc.h"
#include "engine/compiler/setup.h"

namespace kiln::compiler {

Recipe make_recipe(const Setup& setup, const Nvrtc& nvrtc, kernel::Stage stage, CodeType code,
                   const LaunchSettings& settings);

// How many compiles fit: one for each core, as far as the memory goes, and at least one.
unsigned compile_job_count(unsigned cores, uint64_t free_bytes);

// Puts `compiled`, in order, into the places of `kernels` that have no image.
void fill_gaps(std::vector<CompiledKernel>& kernels, std::vector<CompiledKernel> compiled);

// Called on the caller's thread with each kernel as it is finished.
using KernelDone = std::function<void(const CompiledKernel&)>;

// Compiles side by side, whatever is cached. The result is in the order of the recipes. The first
// failure ends the others, and is thrown as Error.
std::vector<CompiledKernel> compile_kernels(const Setup& setup, const Nvrtc& nvrtc,
                                            const std::vector<Recipe>& recipes,
                                            const KernelDone& on_done, const std::stop_token& stop);

// Takes what the cache has and compiles the rest into it, sharing that work with other processes.
// `status` is called on the caller's thread, only on a miss, with what is compiling and why.
std::vector<CompiledKernel> cached_kernels(const Setup& setup, const Nvrtc& nvrtc,
                                           const std::vector<Recipe>& recipes,
                                           const std::function<void(const std::string&)>& status,
                                           const std::stop_token& stop);

}  // namespace kiln::compiler
