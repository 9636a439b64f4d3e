#pragma once

namespace kiln::kernel {

enum class Stage : unsigned {
#define STAGE(name, ...) name,
#include "kernel/data/stages.def"
#undef STAGE
};

#ifndef __CUDACC__
enum class StageKind {
  PerItem,     // A thread for each item of its queue.
  Persistent,  // Its threads loop over the queue, so the grid need only fill the GPU.
};

struct StageInfo {
  const char* name;
  int threads;
  int max_registers;
  int max_stack_bytes;
  int max_spill_bytes;
  StageKind kind = StageKind::PerItem;
};

inline constexpr StageInfo kStages[] = {
#define STAGE(name, threads, registers, stack, spills, kind) \
  {#name, threads, registers, stack, spills, StageKind::kind},
#include "kernel/data/stages.def"
#undef STAGE
};
inline constexpr unsigned kStageCount = sizeof(kStages) / sizeof(kStages[0]);

constexpr const StageInfo& info(Stage stage) { return kStages[static_cast<unsigned>(stage)]; }
#endif

}  // namespace kiln::kernel
