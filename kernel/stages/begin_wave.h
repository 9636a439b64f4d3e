#pragma once

#include "kernel/stages/stage.h"

namespace kiln::kernel::stages {

// Empties the queues, and claims as many camera paths as there is room for behind the survivors.
struct begin_wave {
  static KERNEL_FN uint32_t count(const Launch&) { return 1; }

  static KERNEL_FN void run(const Launch& launch, uint32_t) {
    Counters& counters = *launch.queues.counters;
    const Batch& batch = launch.batch;
    const uint32_t room =
        launch.queues.target_paths - min(counters.next_paths, launch.queues.target_paths);
    uint32_t first = atomic_load(batch.next_work);
    if (first < batch.work_count) first = atomic_add(batch.next_work, room);
    const uint32_t claimed = min(room, batch.work_count - min(first, batch.work_count));

    Counters fresh = {};
    fresh.survivors = counters.next_paths;
    fresh.paths = fresh.survivors + claimed;
    fresh.subsurface_events = counters.next_subsurface_events;
    fresh.first_work = first;
    fresh.work_seen = min(first + claimed, batch.work_count);
    fresh.faults = counters.faults;
    counters = fresh;
  }
};

}  // namespace kiln::kernel::stages
