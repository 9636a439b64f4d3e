#pragma once

#include "kernel/stages/stage.h"

namespace kiln::kernel::stages {

// Empties the queues, and claims as many new paths as there is room for behind the survivors.
struct begin_wave {
  static KERNEL_FN uint32_t count(const Launch&) { return 1; }

  static KERNEL_FN void run(const Launch& launch, uint32_t) {
    Counters& counters = *launch.queues.counters;
    if (launch.task != Task::Texels) {
      Counters fresh = {};
      fresh.paths = fresh.survivors = counters.next_paths;
      fresh.subsurface_events = counters.next_subsurface_events;
      fresh.work_seen = counters.work_seen;
      fresh.faults = counters.faults;
      counters = fresh;
    }
    if (launch.task == Task::Survivors) return;

    const Batch& batch = launch.batch;
    const uint32_t target = launch.queues.target_paths;
    const uint32_t room = target - min(counters.survivors, target);
    uint32_t first = atomic_load(batch.next_work);
    if (first < batch.work_count) first = atomic_add(batch.next_work, room);
    const uint32_t claimed = min(room, batch.work_count - min(first, batch.work_count));
    counters.paths = counters.survivors + claimed;
    counters.first_work = first;
    counters.work_seen = min(first + claimed, batch.work_count);
  }
};

}  // namespace kiln::kernel::stages
