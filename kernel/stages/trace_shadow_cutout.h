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

    KERNEL_FN bool meet(const TriangleCrossing& crossing, uint32_t triangle, uint32_t instance,
                        uint32_t slot, float& t_max) {
      if (is_target(triangle, crossing.t, t_max) || ignores(instance)) return false;
      const uint32_t met = material(instance, slot);
      const uint32_t flags = material_flags(launch.scene, met);
      Primitive kind = Primitive::Triangle;
      if (kShapes != Shapes::Triangles && (flags & kSeeThrough) != 0)
        kind = kind_in(load(&launch.scene.bvh.triangles[triangle].slot_and_visibility));
      const bool on_curve = kind >= Primitive::Joint;
      if ((flags & kOnlyVolume) != 0) {
        mark_boundary(state, flags, instance);
      } else if ((flags & kSeeThrough) == 0 || (!on_curve && !may_cross(++crossed))) {
        transmittance = 0;
      } else if ((flags & kCutout) != 0) {
        const float u =
            on_curve ? between_vertices(piece_of_curve(launch.scene, triangle), kind, crossing.u)
                     : crossing.u;
        transmittance *=
            1 - cutout_alpha<kShapes>(launch.scene, met, triangle, instance, u, crossing.v);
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
    trace_queue<kShapes>(launch.scene.bvh, Query{{{launch}}}, counters->shadows,
                         &counters->shadows_taken, counters);
  }
};

// Takes trace_shadow's place in scenes with cut-outs.
using trace_shadow_cutout = CutoutShadowTracing<Shapes::Triangles>;

}  // namespace kiln::kernel::stages
