#pragma once

#include "kernel/stages/stage.h"
#include "kernel/trace/build/steps.h"

namespace kiln::kernel::stages {

// Builds the software tracer's trees, one step in each launch.
struct build_bvh {
  static KERNEL_FN uint32_t count(const Launch& launch) { return launch.build.count; }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    run_build_step(launch.build, launch.build.first + item);
  }
};

}  // namespace kiln::kernel::stages
