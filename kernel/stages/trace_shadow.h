#pragma once

#include "kernel/stages/shadow_query.h"

namespace kiln::kernel::stages {

// Takes unblocked light straight to the film. Rays that cross only transparent surfaces are left
// to shade_shadow.
struct trace_shadow {
  struct Query : ShadowRay {
    enum : uint32_t { kCrossedTransparent = 1, kBlocked = 2 };
    uint32_t state = 0;  // Those, and an arrival's mark.

    KERNEL_FN void open(uint32_t next) {
      item = next;
      state = 0;
    }

    KERNEL_FN bool meet(const Intersection& met, float& t_max) {
      if (is_target(met, t_max) || ignores(met.instance)) return false;
      const SceneView& scene = launch.scene;
      const uint32_t flags = (scene.material_flags & kSeeThrough) != 0
                                 ? material_flags(scene, material_of(scene, met))
                                 : 0;
      if ((flags & kOnlyVolume) != 0) {
        mark_boundary(state, flags, met.instance);
      } else {
        state |= (flags & kSeeThrough) != 0 ? kCrossedTransparent : kBlocked;
      }
      return (flags & kSeeThrough) == 0;
    }

    KERNEL_FN void close() const { finish(1); }

    KERNEL_FN void finish(float transmittance) const {
      const Queues& queues = launch.queues;
      if ((state & kBlocked) != 0) return;
      if ((state & kCrossedTransparent) == 0) return deliver(splat(transmittance), state);
      queues.transparent_shadows[append(&queues.counters->transparent_shadows)] = item;
    }
  };

  static KERNEL_FN void run(const Launch& launch) {
    Counters* counters = launch.queues.counters;
    trace_queue<Shapes::Triangles>(launch.scene, Query{{launch}}, counters->shadows,
                                   &counters->shadows_taken, counters);
  }
};

}  // namespace kiln::kernel::stages
