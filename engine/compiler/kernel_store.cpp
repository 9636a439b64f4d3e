#include "engine/compiler/kernel_store.h"

#include <span>

#include "engine/base/error.h"
#include "engine/compiler/builder.h"
#include "engine/compiler/plan.h"

namespace kiln::compiler {

std::string why_no_kernels(const GpuTarget& target) try {
  return plan_kernels(Setup::current(), target, all_stages()).why_impossible;
} catch (const Error& error) {
  return error.what();
}

KernelState kernel_state(const GpuTarget& target) try {
  return kernel_state(Setup::current(), target);
} catch (const Error& error) {
  return {false, error.what()};
}

KernelState kernel_state(const Setup& setup, const GpuTarget& target) {
  const Plan plan = plan_kernels(setup, target, all_stages());
  if (!plan.why_impossible.empty()) return {false, plan.why_impossible};
  const Recipe& first = plan.kernels.front().recipe;
  const std::string toolkit = "NVRTC " + (plan.nvrtc ? plan.nvrtc->version : first.compiler);
  if (!plan.nvrtc) {
    return {true,
            first.code.ptx ? "Precompiled as PTX, which the driver translates on first use"
                           : "Precompiled for " + first.code.name(),
            toolkit};
  }
  const KernelCache cache = setup.cache();
  for (const PlannedKernel& planned : plan.kernels) {
    if (planned.shipped || cache.find(planned.recipe)) continue;
    const std::string why = cache.why_missing(planned.recipe);
    return {true, "The next render compiles them with " + toolkit + ", because " + why, toolkit};
  }
  return {true, "Compiled with " + toolkit + ", and cached", toolkit};
}

std::vector<KernelBinary> load_kernels(const GpuTarget& target,
                                       const std::vector<kernel::Stage>& stages,
                                       const std::function<void(const std::string&)>& status,
                                       const std::stop_token& stop) {
  return load_kernels(Setup::current(), target, stages, status, stop);
}

std::vector<KernelBinary> load_kernels(const Setup& setup, const GpuTarget& target,
                                       const std::vector<kernel::Stage>& stages,
                                       const std::function<void(const std::string&)>& status,
                                       const std::stop_token& stop) {
  const Plan plan = plan_kernels(setup, target, stages, stop);
  if (!plan.why_impossible.empty()) throw Error(ErrorKind::Device, plan.why_impossible);

  std::vector<Recipe> recipes;
  for (const PlannedKernel& planned : plan.kernels) {
    if (!planned.shipped) recipes.push_back(planned.recipe);
  }
  std::vector<CompiledKernel> compiled;
  if (plan.nvrtc) compiled = cached_kernels(setup, *plan.nvrtc, recipes, status, stop);

  std::vector<KernelBinary> binaries;
  auto next = compiled.begin();
  for (const PlannedKernel& planned : plan.kernels) {
    const CompiledKernel& kernel = planned.shipped ? *planned.shipped : *next++;
    const auto image = std::as_bytes(std::span(kernel.image));
    binaries.push_back({.stage = planned.stage,
                        .image = {image.begin(), image.end()},
                        .threads = planned.recipe.threads,
                        .shared_carveout = planned.shared_carveout});
  }
  return binaries;
}

}  // namespace kiln::compiler
