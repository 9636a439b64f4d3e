#pragma once

#include "kernel/stages/emitter_hits.h"

namespace kiln::kernel::stages {

// Gathers the lamps, suns and world that a traced ray meets, and files its surface for shading.
template <bool kFull>
struct LightMeeting {
  static KERNEL_FN uint32_t count(const Launch& launch) { return launch.queues.counters->paths; }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const SceneView& scene = launch.scene;
    const Queues& queues = launch.queues;
    const uint32_t instance = load(queues.hit_instances + item);
    const uint32_t flags = queues.paths.source[item].flags;
    const bool missed = instance == kNone;
    uint32_t sort_key = kSkipShading;
    uint32_t material = kNone;
    float reach = kLargest;
    if (!missed) {
      const Hit hit = load(queues.hits + item);
      material = material_of(scene, hit.primitive, instance);
      const uint32_t ending = flags & (kLastBounce | kLastSurface);
      const uint32_t matters = ending == kLastBounce ? kEmissive | kTransparent : kEmissive;
      if (ending == 0 || (material_flags(scene, material) & matters) != 0 ||
          (kFull && is_held_out_at_the_limit(launch, item, flags, instance)))
        sort_key = load(&scene.materials[material].transparency.sort_key);
      reach = hit.t;
    }

    // A walk under a surface has ended at its exit, or nowhere.
    const bool has_ray = flags != 0 && !(kFull && (flags & kFromBelow) != 0);
    if (kFull && launch.film.planes[kRays] != nullptr && flags != 0)
      add_to_plane(launch.film, kRays, queues.paths.source[item].pixel, {1, 0, 0, 0});
    const bool seeks_lamps = (scene.lights.lamp_visibility & flags & kAllRays) != 0;
    bool goes_on = true;
    if (has_ray && (missed || seeks_lamps) && !(kFull && is_omitted_from_bake(launch, item))) {
      const bool leaves = missed && !(kFull && (flags & kCutShort) != 0);
      goes_on = EmitterHits<kFull>(launch, item, flags).gather(reach, seeks_lamps, leaves);
    }
    if (kFull && goes_on && has_ray && !missed) {
      goes_on = needs_shading(launch, item, flags, instance, material);
    }
    queues.sort_keys[item] = goes_on ? sort_key : kSkipShading;
  }

 private:
  static KERNEL_FN bool is_omitted_from_bake(const Launch& launch, uint32_t item) {
    return launch.scene.bake.omits(kNoDirectLight) &&
           launch.queues.paths.history[item].bounces.total() == 1;
  }

  // As in Cycles, a holdout object still counts where the transparent bounces have run out.
  static KERNEL_FN bool is_held_out_at_the_limit(const Launch& launch, uint32_t item,
                                                 uint32_t flags, uint32_t instance) {
    return (flags & kSeesFilm) != 0 &&
           (object_options_of(launch.scene, instance).flags & kHoldout) != 0 &&
           load(launch.queues.paths.history + item).bounces.transparent() >=
               launch.scene.integrator.transparent_path_limit;
  }

  static KERNEL_FN bool needs_shading(const Launch& launch, uint32_t item, uint32_t flags,
                                      uint32_t instance, uint32_t material) {
    const uint32_t kind = material_flags(launch.scene, material);
    if ((kind & kOnlyVolume) != 0) {
      cross_into_volume(launch, item, flags, instance, material);
      return false;
    }
    const bool catches = launch.film.planes[kUncaught] != nullptr &&
                         (flags & (kSeesFilm | kOnCatcher)) == kSeesFilm &&
                         (object_options_of(launch.scene, instance).flags &
                          (kHoldout | kShadowCatcher)) == kShadowCatcher;
    if (catches) meet_catcher(launch, item, flags);
    return catches || !is_before_catcher(flags) || (kind & kTransparent) != 0 ||
           launch.scene.integrator.transparent_glass_alpha >= 0;
  }

  // A surface that only bounds a volume counts as no bounce, and needs no program.
  static KERNEL_FN void cross_into_volume(const Launch& launch, uint32_t item, uint32_t flags,
                                          uint32_t instance, uint32_t material) {
    const Queues& queues = launch.queues;
    const Hit hit = load(queues.hits + item);
    PathState<true> path(launch, item, flags);
    if (++path.extras.crossings > kMaxCrossings) return;
    const uint32_t place =
        path.go_past(hit.t, hit.primitive, instance, queues.paths.history[item].bounces);
    if (place == kNone) return;
    const float3 direction = load(queues.paths.end + item).direction;
    const float time = load(&queues.paths.footprint[item].time);
    next_volumes(launch, place)
        .cross(volume_of(launch.scene, instance, material),
               dot(outward_normal(launch.scene, hit.primitive, instance, time), direction) > 0);
  }

  // From here on a path lights the catcher with all objects, or in the catcher pass with catchers
  // alone.
  static KERNEL_FN void meet_catcher(const Launch& launch, uint32_t item, uint32_t flags) {
    const PathQueue& paths = launch.queues.paths;
    EmitterHits<true> emitter_hits(launch, item, flags | kOnCatcher | kBackdrop);
    const PathState<true>& path = emitter_hits.path;
    paths.source[item].flags = flags | kOnCatcher;
    if ((flags & kCatcherPass) == 0)
      return add_if_wanted(launch.film, kUncaught, path.pixel, {}, average(path.throughput));
    add_if_wanted(launch.film, kUnshadowed, path.pixel, {}, 1);
    if (path.has_volumes()) path_volumes(launch, item).leave_all();
    if (launch.scene.integrator.transparent_film == 0) emitter_hits.gather_world();
  }
};

using meet_lights = LightMeeting<false>;

}  // namespace kiln::kernel::stages
