#pragma once

// Compiles the stages that run programs with a scene's own, in the background.

#include <array>
#include <atomic>
#include <future>
#include <mutex>
#include <optional>

#include "engine/backend/cuda/context.h"
#include "engine/compiler/ptx_module.h"
#include "engine/compiler/setup.h"
#include "engine/device/device.h"

namespace kiln::cuda {

class GeneratedKernels {
 public:
  GeneratedKernels(const Context& context, int architecture)
      : context_(context), architecture_(architecture) {}
  GeneratedKernels(const GeneratedKernels&) = delete;
  GeneratedKernels& operator=(const GeneratedKernels&) = delete;
  ~GeneratedKernels();

  // As Device::offer_programs() and wait_for_programs(). An offer never waits for a compile.
  void offer(const GeneratedPrograms& programs);
  void wait(const std::stop_token& stop) const;

  // Null until there is one that can do this work.
  const LoadedKernel* find(kernel::Stage stage, kernel::Task task) const;

 private:
  using Programs = GeneratedPrograms::mapped_type;

  struct Slot {
    Programs programs;
    std::stop_source withdrawal;
    std::shared_future<void> compiling;
    LoadedKernel loaded;
    std::atomic<bool> is_ready = false;
  };

  void withdraw(Slot& slot);
  void compile(kernel::Stage stage, const Programs& programs, const std::stop_token& stop);
  const compiler::PtxModule& parts(const compiler::Setup& setup);

  const Context& context_;
  int architecture_;
  std::stop_source closing_;
  std::mutex parts_mutex_;
  std::optional<compiler::PtxModule> parts_;
  std::mutex loading_mutex_;
  std::array<Slot, kernel::kStageCount> slots_;
};

}  // namespace kiln::cuda
