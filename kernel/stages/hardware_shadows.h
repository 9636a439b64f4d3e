#pragma once

#include "kernel/hardware/departure.h"
#include "kernel/hardware/segments.h"
#include "kernel/stages/trace_shadow_cutout.h"

namespace kiln::kernel::stages {

// trace_shadow and its variants, on ray-tracing cores. They stop only at surfaces that light may
// pass. Where an opaque one turns out not to block this ray, it starts again and stops at all.
template <Shapes kShapes>
struct HardwareShadows {
  using Query = typename CutoutShadowTracing<kShapes>::Query;

  template <typename Cores>
  static KERNEL_FN void run(const HardwareLaunch& launch, uint32_t item) {
    if (item >= load(&launch.queues.counters->shadows)) return;
    tally(launch, &RayCounts::rays);
    Query query = {{{launch, item}}};
    auto [ray, reach] = departure_of<kShapes>(launch, query);
    if (ends_on_lone_face(launch, query)) ray.t_max *= kShortOfEmitter;
    ray.any_hits = AnyHits::SeeThrough;
    ray.ends_at_first_hit = true;

    Carried started = {1};
    CoreHit found;
    if (reach > 0) {
      traverse<Cores>(launch, stretch_around(ray, ray.t_min, reach), started, found);
      if (is_blocked(started)) return;
      ray.t_min += reach;
    }
    started.examines = 0;
    Carried carried = started;
    KERNEL_NO_UNROLL
    while (traverse<Cores>(launch, ray, carried, found)) {
      if (is_blocked(carried) || ray.any_hits == AnyHits::All) return;
      const Intersection met = intersection_of(launch, found);
      if (!is_source(query, met) && !query.is_target(met, query.end().t_max) &&
          !query.ignores(met.instance))
        return;
      ray.any_hits = AnyHits::All;
      carried = started;
    }
    query_of(launch, item, carried).close();
  }

  static KERNEL_FN Verdict any_hit(const HardwareLaunch& launch, uint32_t item,
                                   const CoreHit& found, Payload& payload) {
    tally(launch, &RayCounts::any_hits);
    const auto carried = bit_cast<Carried>(payload);
    Query query = query_of(launch, item, carried);
    Intersection met = intersection_of(launch, found);
    float t_max = query.end().t_max;
    if (is_source(query, met) ||
        (carried.examines != 0 && !measure_exactly<kShapes>(launch.scene, query, t_max, met)))
      return Verdict::Ignore;
    const bool ends = query.meet(met, t_max);
    payload = bit_cast<Payload>(
        Carried{carried.examines, query.state, query.transmittance, query.crossed});
    return ends ? Verdict::AcceptAndEnd : Verdict::Ignore;
  }

  static KERNEL_FN TriangleCrossing cross(const HardwareLaunch& launch, uint32_t item,
                                          const BoxHit& box) {
    return cross_segment<kShapes>(launch.scene, box, launch.queues.shadows, item);
  }

 private:
  // Half of the rays that end on a glowing face would otherwise hit it, and start again.
  static constexpr float kShortOfEmitter = 1 - 0x1p-15f;

  struct Carried {
    uint32_t examines;
    uint32_t state = 0;
    float transmittance = 1;
    uint32_t crossed = 0;
  };

  static KERNEL_FN bool is_blocked(const Carried& carried) {
    return (carried.state & Query::kBlocked) != 0;
  }

  static KERNEL_FN Query query_of(const Launch& launch, uint32_t item, const Carried& carried) {
    return {{{launch, item}, carried.state}, carried.transmittance, carried.crossed};
  }

  static KERNEL_FN bool ends_on_lone_face(const HardwareLaunch& launch, const Query& query) {
    const uint32_t primitive = query.target().primitive;
    return primitive != kNone &&
           (launch.hardware.overlaps.levels == nullptr ||
            MarkedFace(launch, query.target_instance(), primitive).levels() == 0);
  }
};

}  // namespace kiln::kernel::stages
