#include "engine/backend/cuda/generated_kernels.h"

#include "engine/backend/cuda/linker.h"
#include "engine/base/error.h"
#include "engine/base/futures.h"
#include "engine/compiler/modules.h"
#include "engine/compiler/plan.h"
#include "engine/compiler/splice.h"

namespace kiln::cuda {

using compiler::kMostStackBytes;
using kernel::Stage;
using kernel::Task;

GeneratedKernels::~GeneratedKernels() {
  closing_.request_stop();
  for (Slot& slot : slots_) withdraw(slot);
  for (const Slot& slot : slots_) {
    if (slot.compiling.valid()) slot.compiling.wait();
  }
}

void GeneratedKernels::offer(const GeneratedPrograms& programs) {
  for (const Stage stage : compiler::all_stages()) {
    Slot& slot = slots_[unsigned(stage)];
    const Programs wanted = programs.contains(stage) ? programs.at(stage) : Programs();
    if (wanted == slot.programs) continue;
    withdraw(slot);
    slot.programs = wanted;
    if (wanted.empty()) continue;
    // The driver cannot be interrupted, so a run of edits would pile up compiles side by side.
    slot.compiling = std::async(std::launch::async, [this, stage, wanted, last = slot.compiling,
                                                     stop = slot.withdrawal.get_token()]() mutable {
      if (last.valid()) std::exchange(last, {}).wait();
      compile(stage, wanted, stop);
    });
  }
}

void GeneratedKernels::wait(const std::stop_token& stop) const {
  for (const Slot& slot : slots_) {
    if (!slot.programs.empty()) await(slot.compiling, stop);
  }
}

const LoadedKernel* GeneratedKernels::find(Stage stage, Task task) const {
  if (task == Task::Casters) return nullptr;  // Plain materials are not among its programs.
  // Without the interpreter to share, its jobs are better off in their own kernels.
  if (stage == Stage::shade_side && task == Task::Emitters) stage = Stage::shade_emitter;
  if (stage == Stage::shade_side && task == Task::TransparentShadows) stage = Stage::shade_shadow;
  const Slot& slot = slots_[unsigned(stage)];
  return slot.is_ready ? &slot.loaded : nullptr;
}

void GeneratedKernels::withdraw(Slot& slot) {
  const std::lock_guard lock(loading_mutex_);
  std::exchange(slot.withdrawal, {}).request_stop();
  if (slot.is_ready.exchange(false)) context_->cuModuleUnload(slot.loaded.module);
}

void GeneratedKernels::compile(Stage stage, const Programs& programs, const std::stop_token& stop) {
  const compiler::Setup setup = compiler::Setup::current();
  try {
    throw_if_stopped(stop);
    const compiler::LaunchSettings settings =
        compiler::generated_settings(setup, architecture_, stage);
    const std::vector<std::string> units =
        compiler::splice_kernel(parts(setup), stage, settings, programs);
    const compiler::KernelBinary binary = {stage,
                                           link(context_, units, settings.max_registers, stop),
                                           settings.threads, settings.shared_carveout};
    const std::lock_guard lock(loading_mutex_);
    throw_if_stopped(stop);
    Slot& slot = slots_[unsigned(stage)];
    slot.loaded = context_.load(binary);
    int stack_bytes = 0;
    context_->cuFuncGetAttribute(&stack_bytes, kLocalSizeBytes, slot.loaded.function);
    if (stack_bytes > kMostStackBytes) {
      context_->cuModuleUnload(slot.loaded.module);
      throw Error(ErrorKind::Device, "They need " + std::to_string(stack_bytes) +
                                         " bytes of stack, of " + std::to_string(kMostStackBytes));
    }
    slot.is_ready = true;
  } catch (const Error& error) {
    if (!stop.stop_requested()) {
      setup.cache().log(std::string("Materials stay interpreted in ") + kernel::info(stage).name +
                        ". " + error.what());
    }
    throw;
  }
}

// They outlast any offer, so only closing stops their compile.
const compiler::PtxModule& GeneratedKernels::parts(const compiler::Setup& setup) {
  const std::lock_guard lock(parts_mutex_);
  if (!parts_) parts_ = compiler::load_program_parts(setup, closing_.get_token());
  return *parts_;
}

}  // namespace kiln::cuda
