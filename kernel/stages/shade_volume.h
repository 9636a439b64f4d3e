#pragma once

#include "kernel/stages/shadow_boundaries.h"
#include "kernel/stages/volume_scatter.h"

namespace kiln::kernel::stages {

// Takes the paths or the shadow rays that find_volumes listed through constant media. For a path
// among programs, it does what comes before track_volumes, and in a second launch what comes after.
struct shade_volume {
  static KERNEL_FN uint32_t count(const Launch& launch) {
    const Counters& counters = *launch.queues.counters;
    if (launch.task == Task::VolumeShadows) return counters.volume_shadows.constants;
    return counters.volume_paths.programs +
           (launch.task == Task::VolumePaths ? counters.volume_paths.constants : 0);
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t rank) {
    const Queues& queues = launch.queues;
    if (launch.task == Task::VolumeShadows)
      return dim_shadow(launch, load(queues.in_constants + rank));
    const uint32_t tracked = queues.counters->volume_paths.programs;
    VolumeScattering path(launch, load(rank < tracked ? queues.in_programs + rank
                                                      : queues.in_constants + (rank - tracked)));
    VolumeWalk walk;
    if (launch.task == Task::TrackedPaths) {
      walk = queues.volume_walks[rank];
    } else if (walk.plan = path.plan(); rank < tracked) {
      queues.volume_walks[rank].plan = walk.plan;
      return;
    } else {
      path.cross_constants(walk);
    }
    path.finish(walk);
  }

 private:
  static KERNEL_FN void dim_shadow(const Launch& launch, uint32_t arrival) {
    ShadowBoundaries boundaries(launch);
    boundaries.open(arrival);
    const VolumeStack stack = shadow_volumes(launch, boundaries.item);
    ShadowBoundaries::Boundary reached = {boundaries.start().t_min, kNone, false};
    float3 passed = splat(1);
    do {
      stack.cross(reached.volume, reached.leaves);
      const float from = reached.distance;
      reached = boundaries.next();
      const Medium medium = Media::in(launch.scene, stack, true).steady(launch.scene, stack, 0);
      passed *= exp(non_negative(medium.extinction) * (from - reached.distance));
    } while (reached.volume != kNone && !is_zero(passed));
    launch.queues.shadows.light[boundaries.item].radiance *= passed;
  }
};

}  // namespace kiln::kernel::stages
