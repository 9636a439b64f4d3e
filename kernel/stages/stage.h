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

}  // namespace kiln::kernel
