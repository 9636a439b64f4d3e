#pragma once

#include "kernel/geometry/cutout.h"
#include "kernel/stages/trace_shadow.h"

namespace kiln::kernel::stages {

// Reads the opacity of cut-outs on the way.
template <Shapes kShapes>
struct CutoutShadowTracing {
  struct Query : trace_shadow::Query {
    float transmittance = 1;
    uint32_t crossed = 0;

    KERNEL_FN void open(uint32_t next) {
      trace_shadow::Query::open(next);
      transmittance = 1;
      crossed = 0;
    }

    KERNEL_FN bool meet(const Intersection& met, float& t_max) {
      if (is_target(met, t_max) || ignores(met.instance)) return false;
      const SceneView& scene = launch.scene;
      const uint32_t material = material_of(scene, met);
      const uint32_t flags = material_flags(scene, material);
      const bool on_curve = kShapes != Shapes::Triangles && is_curve(met.label.kind());
      if ((flags & kOnlyVolume) != 0) {
        mark_boundary(state, flags, met.instance);
      } else if ((flags & kSeeThrough) == 0 || (!on_curve && !may_cross(++crossed))) {
        transmittance = 0;
      } else if ((flags & kCutout) != 0) {
        const Hit& hit = met.hit;
        const float u = on_curve ? between_vertices(segment_of(scene, met.instance, hit.primitive),
                                                    met.label.kind(), hit.u)
                                 : hit.u;
        transmittance *=
            1 - cutout_alpha<kShapes>(scene, material, hit.primitive, met.instance, u, hit.v);
      } else {
        state |= kCrossedTransparent;
      }
      if (transmittance == 0) state = kBlocked;
      return state == kBlocked;
    }

    KERNEL_FN void close() const { finish(transmittance); }
  };

  static KERNEL_FN void run(const Launch& launch) {
    Counters* counters = launch.queues.counters;
    trace_queue<kShapes>(launch.scene, Query{{{launch}}}, counters->shadows,
                         &counters->shadows_taken, counters);
  }
};

// Takes trace_shadow's place in scenes with cut-outs.
using trace_shadow_cutout = CutoutShadowTracing<Shapes::Triangles>;

}  // namespace kiln::kernel::stages
