#pragma once

#include "kernel/hardware/departure.h"
#include "kernel/hardware/segments.h"
#include "kernel/stages/trace_closest.h"

namespace kiln::kernel::stages {

// trace_closest, on ray-tracing cores. Their first answer nearly always stands.
template <Shapes kShapes>
struct HardwarePaths {
  using Query = typename ClosestTracing<kShapes>::Query;

  template <typename Cores>
  static KERNEL_FN void run(const HardwareLaunch& launch, uint32_t item) {
    if (item >= load(&launch.queues.counters->paths)) return;
    Query query = {launch.queues, launch.scene};
    query.open(item);
    if (query.visibility() == 0) return;
    tally(launch, &RayCounts::rays);
    auto [ray, reach] = departure_of<kShapes>(launch, query);
    float t = ray.t_min;
    KERNEL_NO_UNROLL
    for (uint32_t round = 0; round < kMostRounds; ++round) {
      const bool examines = reach > 0;
      Carried carried = {examines ? 1U : 0U, ray.t_max};
      CoreHit found;
      const bool hits =
          traverse<Cores>(launch, examines ? stretch_around(ray, t, reach) : ray, carried, found);
      if (examines) {
        if (carried.has_met != 0) return;
        ray.t_min = t + reach;
        reach = 0;
        continue;
      }
      if (!hits) return;
      const Intersection met = intersection_of(launch, found);
      if (ray.any_hits == AnyHits::None && passes(query, met)) {
        ray.any_hits = AnyHits::All;
        continue;
      }
      t = met.hit.t;
      reach = reach_at(launch, ray, met);
      if (reach == 0) return query.keep(met);
    }
    atomic_or(&launch.queues.counters->faults, kTraversalLimit);
  }

  static KERNEL_FN Verdict any_hit(const HardwareLaunch& launch, uint32_t item,
                                   const CoreHit& found, Payload& payload) {
    tally(launch, &RayCounts::any_hits);
    const Query query = {launch.queues, launch.scene, item};
    Intersection met = intersection_of(launch, found);
    if (passes(query, met)) return Verdict::Ignore;
    auto carried = bit_cast<Carried>(payload);
    if (carried.examines == 0) return Verdict::Accept;
    if (measure_exactly<kShapes>(launch.scene, query, carried.t_max, met)) {
      query.meet(met, carried.t_max);
      carried.has_met = 1;
      payload = bit_cast<Payload>(carried);
    }
    return Verdict::Ignore;
  }

  static KERNEL_FN TriangleCrossing cross(const HardwareLaunch& launch, uint32_t item,
                                          const BoxHit& box) {
    return cross_segment<kShapes>(launch.scene, box, launch.queues.paths, item);
  }

 private:
  // A stretch holds no hit only where the ray starts, ends or grazes a silhouette.
  static constexpr uint32_t kMostRounds = 16;

  struct Carried {
    uint32_t examines;
    float t_max;
    uint32_t has_met = 0;
    uint32_t unused = 0;
  };

  static KERNEL_FN bool passes(const Query& query, const Intersection& met) {
    return is_source(query, met) || query.ignores(met.instance);
  }

  // 0 unless other faces may lie in the one that was met.
  static KERNEL_FN float reach_at(const HardwareLaunch& launch, const CoreRay& ray,
                                  const Intersection& met) {
    if (launch.hardware.overlaps.levels == nullptr ||
        !MarkedFace(launch, met.instance, met.hit.primitive).is_marked_at({met.hit.u, met.hit.v}))
      return 0;
    const Face face = face_of<kShapes>(launch.scene, met.instance, met.hit.primitive, ray.time);
    return reach_of_overlaps(launch, face, ray.direction, met.hit.t);
  }
};

}  // namespace kiln::kernel::stages
