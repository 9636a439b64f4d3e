#pragma once

#include "kernel/stages/shadow_query.h"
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
    dim_shadow(launch, entry & kArrivalPlace,
               boundaries == kManyBoundaries ? kMaxCrossings : boundaries / kOneBoundary);
  }

 private:
  // Finds the nearest boundary of a volume.
  struct Query : ShadowRay {
    RayStart from = {};
    uint32_t volume = kNone, triangle = kNone, instance = kNone;
    float distance = 0;

    KERNEL_FN RayStart start() const { return from; }

    KERNEL_FN bool meet(const TriangleCrossing& crossing, uint32_t met, uint32_t owner,
                        uint32_t slot, float& t_max) {
      const uint32_t bounded = volume_of(launch.scene, owner, material(owner, slot));
      if (bounded == kNone || ignores(owner)) return false;
      volume = bounded;
      triangle = met;
      instance = owner;
      distance = t_max = crossing.t;
      return false;
    }
  };

  static KERNEL_FN void dim_shadow(const Launch& launch, uint32_t item, uint32_t boundaries) {
    const ShadowQueue& shadows = launch.queues.shadows;
    Query query = {{launch, item}};
    query.from = query.ShadowRay::start();
    const RayEnd end = query.end();
    const uint32_t noise =
        mix_bits(as_uint(query.from.origin.x) ^
                 mix_bits(as_uint(query.from.origin.y) + as_uint(end.direction.x)));
    Media<kPrograms> media = {launch,
                              shadows.volumes[item],
                              query.from.origin,
                              end.direction,
                              kShadowRay,
                              query.target().bounces,
                              noise};
    // One loop takes the steps of all segments, so that a warp's lanes take theirs together.
    float3 passed = splat(1);
    float roulette = unit_float(mix_bits(noise));
    Steps steps;
    uint32_t step = 0, segments = 0;
    KERNEL_NO_UNROLL
    while (!is_zero(passed)) {
      while (step == steps.count && segments <= boundaries) {
        const bool is_bounded = find_segment(query, media, segments++ < boundaries);
        if (!is_bounded) boundaries = 0;
        steps = media.begin(query.from.t_min, query.distance, unit_float(noise), 1);
        step = 0;
        if (media.varying != 0) break;
        passed *= exp(non_negative(media.steady.extinction) * -steps.length(step++));
      }
      if (step == steps.count) break;
      passed *= exp(non_negative(media.at(steps.probe(step)).extinction) * -steps.length(step));
      if (++step < steps.count) passed = thinned(passed, kFaint, roulette);
    }
    shadows.light[item].radiance *= passed;
  }

  // Crosses the boundary that the last segment ended on, if any. Returns whether this one ends on
  // one.
  static KERNEL_FN bool find_segment(Query& query, Media<kPrograms>& media, bool may_meet_one) {
    const Launch& launch = query.launch;
    if (query.volume != kNone) {
      const float3 outward =
          outward_normal(launch.scene, query.triangle, query.instance, query.time());
      cross_boundary(media.stack, query.volume, dot(outward, media.direction) > 0);
      query.from.t_min = as_float(as_uint(max(query.distance, 1e-30f)) + 1);
    }
    query.volume = kNone;
    query.distance = query.end().t_max;
    if (may_meet_one)
      trace_ray<Shapes::MovingTriangles>(launch.scene.bvh, query, launch.queues.counters);
    if (query.distance == kLargest) media.reach_the_world();
    return query.volume != kNone;
  }
};

// For constant media; shade_side takes the others.
using shade_volume = VolumeShading<false>;

}  // namespace kiln::kernel::stages
