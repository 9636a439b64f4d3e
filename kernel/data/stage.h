#pragma once

namespace kiln::kernel {

enum class Stage : unsigned {
#define STAGE(name, ...) name,
#include "kernel/data/stages.def"
#undef STAGE
};

#ifndef __CUDACC__
struct StageInfo {
  const char* name;
  int threads;
  int max_registers;
  int max_stack_bytes;
  int max_spill_bytes;
};

inline constexpr StageInfo kStages[] = {
#define STAGE(name, ...) {#name, __VA_ARGS__},
#include "kernel/data/stages.def"
#undef STAGE
};
inline constexpr unsigned kStageCount = sizeof(kStages) / sizeof(kStages[0]);

constexpr const StageInfo& info(Stage stage) { return kStages[static_cast<unsigned>(stage)]; }
#endif

}  // namespace kiln::kernel
