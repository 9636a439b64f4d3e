#pragma once

// A stage is a struct with either
//
//   count(launch) and run(launch, item)    one work item, knowing nothing of threads, or
//   run(launch)                            a whole queue, called by every thread of the grid.

#include "kernel/base/warp.h"
#include "kernel/data/launch.h"

namespace kiln::kernel {

template <typename StageCode>
constexpr bool kRunsPerItem = requires(const Launch& launch) { StageCode::count(launch); };

#ifdef __CUDACC__
template <typename StageCode>
KERNEL_FN void run_in_grid(const Launch& launch, uint32_t block_threads) {
  if constexpr (kRunsPerItem<StageCode>) {
    const uint32_t item = blockIdx.x * block_threads + threadIdx.x;
    if (item < StageCode::count(launch)) StageCode::run(launch, item);
  } else {
    StageCode::run(launch);
  }
}
#endif

}  // namespace kiln::kernel
