#pragma once

#include "kernel/stages/shadow_boundaries.h"
#include "kernel/stages/volume_scatter.h"

namespace kiln::kernel::stages {

// Takes the paths or the shadow rays that find_volumes listed through their volumes.
template <bool kPrograms>
struct VolumeShading {
  static KERNEL_FN uint32_t count(const Launch& launch) {
    const Counters& counters = *launch.queues.counters;
    const Counters::InVolumes& sizes =
        launch.task == Task::VolumePaths ? counters.volume_paths : counters.volume_shadows;
    return kPrograms ? sizes.programs : sizes.constants;
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t rank) {
    const uint32_t entry =
        load((kPrograms ? launch.queues.in_programs : launch.queues.in_constants) + rank);
    if (launch.task == Task::VolumePaths) return VolumeScattering<kPrograms>(launch, entry).run();
    const uint32_t boundaries = entry & kManyBoundaries;
    dim_shadow({launch, entry & kArrivalPlace},
               boundaries == kManyBoundaries ? kMaxCrossings : boundaries / kOneBoundary);
  }

 private:
  static KERNEL_FN void dim_shadow(const ShadowRay& ray, uint32_t most_boundaries) {
    const ShadowQueue& shadows = ray.launch.queues.shadows;
    const RayStart start = ray.start();
    const float3 direction = ray.end().direction;
    const uint32_t noise = mix_bits(as_uint(start.origin.x) ^
                                    mix_bits(as_uint(start.origin.y) + as_uint(direction.x)));
    Media<kPrograms> media = {ray.launch,   shadow_volumes(ray.launch, ray.item),
                              start.origin, direction,
                              kShadowRay,   ray.target().bounces,
                              noise};
    ShadowBoundaries boundaries(ray, most_boundaries);
    ShadowBoundaries::Boundary reached = {start.t_min, kNone, false};
    bool is_last_segment = false;
    // One loop takes the steps of all segments, so that a warp's lanes take theirs together.
    float3 passed = splat(1);
    float roulette = unit_float(mix_bits(noise));
    Steps steps;
    uint32_t step = 0;
    KERNEL_NO_UNROLL
    while (!is_zero(passed)) {
      while (step == steps.count && !is_last_segment) {
        media.stack.cross(reached.volume, reached.leaves);
        const float from = reached.distance;
        reached = boundaries.next();
        is_last_segment = reached.volume == kNone;
        steps = media.begin(from, reached.distance, unit_float(noise), 1);
        step = 0;
        if (media.varying != 0) break;
        passed *= exp(non_negative(media.steady.extinction) * -steps.length(step++));
      }
      if (step == steps.count) break;
      passed *= exp(non_negative(media.at(steps.probe(step)).extinction) * -steps.length(step));
      if (++step < steps.count) passed = thinned(passed, kFaint, roulette);
    }
    shadows.light[ray.item].radiance *= passed;
  }
};

// For constant media; shade_side takes the others.
using shade_volume = VolumeShading<false>;

}  // namespace kiln::kernel::stages
