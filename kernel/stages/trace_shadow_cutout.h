#pragma once

#include "kernel/geometry/cutout.h"
#include "kernel/stages/trace_shadow.h"

namespace kiln::kernel::stages {

// Takes trace_shadow's place in scenes with cut-outs, and reads their opacity on the way.
struct trace_shadow_cutout {
  struct Query : trace_shadow::Query {
    float transmittance = 1;
    uint32_t crossed = 0;

    KERNEL_FN void open(uint32_t next) {
      trace_shadow::Query::open(next);
      transmittance = 1;
      crossed = 0;
    }

    KERNEL_FN bool meet(const TriangleCrossing& crossing, uint32_t triangle, uint32_t instance,
                        uint32_t slot, float& t_max) {
      if (is_target(triangle, crossing.t, t_max) || ignores(instance)) return false;
      const uint32_t met = material(instance, slot);
      const uint32_t flags = material_flags(launch.scene, met);
      if ((flags & kOnlyVolume) != 0) {
        state |= kAmongVolumes;
      } else if ((flags & kSeeThrough) == 0 || !may_cross(++crossed)) {
        transmittance = 0;
      } else if ((flags & kCutout) != 0) {
        transmittance *=
            1 - cutout_alpha(launch.scene, met, triangle, instance, crossing.u, crossing.v);
      } else {
        state |= kVeiled;
      }
      if (transmittance == 0) state = kBlocked;
      return state == kBlocked;
    }

    KERNEL_FN void close() const { finish(transmittance); }
  };

  static KERNEL_FN void run(const Launch& launch) {
    Counters* counters = launch.queues.counters;
    trace_queue(launch.scene.bvh, Query{{{launch}}}, counters->shadows, &counters->shadows_taken,
                counters);
  }
};

}  // namespace kiln::kernel::stages
