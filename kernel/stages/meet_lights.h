#pragma once

#include "kernel/film/film.h"
#include "kernel/geometry/surface.h"
#include "kernel/light/any_light.h"
#include "kernel/stages/path_rules.h"
#include "kernel/stages/stage.h"

namespace kiln::kernel::stages {

// Gathers the lamps, suns and world that a traced ray meets, and files its surface for shading.
struct meet_lights {
  static KERNEL_FN uint32_t count(const Launch& launch) { return launch.queues.counters->paths; }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const SceneView& scene = launch.scene;
    const Queues& queues = launch.queues;
    const uint32_t instance = load(queues.hit_instances + item);
    const RaySource source = load(queues.paths.source + item);
    const bool missed = instance == kNone;
    uint32_t sort_key = kSkipShading;
    float reach = kLargest;
    if (!missed) {
      const Hit hit = load(queues.hits + item);
      const Material& material = scene.materials[material_of(scene, hit.triangle, instance)];
      const uint32_t ending = source.flags & (kLastBounce | kLastSurface);
      const uint32_t matters = ending == kLastBounce ? kEmissive | kTransparent : kEmissive;
      if (ending == 0 || (load(&material.programs.flags) & matters) != 0) {
        sort_key = load(&material.transparency.sort_key);
      }
      reach = hit.t;
    }

    const bool seeks_lamps = (scene.lights.lamp_visibility & source.flags & kAllRays) != 0;
    if (source.flags != 0 && (missed || seeks_lamps)) {
      Meeting meeting = {launch, item, source, load(queues.paths.start + item),
                         load(queues.paths.end + item)};
      if (!meeting.gather(min(reach, meeting.end.t_max), seeks_lamps, missed))
        sort_key = kSkipShading;
    }
    queues.sort_keys[item] = sort_key;
  }

 private:
  struct Meeting {
    const Launch& launch;
    uint32_t item;
    RaySource source;
    RayStart start;
    RayEnd end;

    KERNEL_FN bool sees(uint32_t visibility) const {
      return (ray_visibility(source.flags) & visibility) != 0;
    }

    // Returns whether the path goes on. As in Cycles, a lamp counts as a transparent surface.
    KERNEL_FN bool gather(float reach, bool seeks_lamps, bool missed) const {
      const LightsView& lights = launch.scene.lights;
      uint32_t stack[kMaxLightTreeDepth];
      LampSearch search(lights.tree, start.origin, end.direction, reach);
      uint32_t suns_left = missed ? lights.sun_count : 0;
      uint32_t lamps_met = 0;
      Deferred deferred = {};
      while (true) {
        uint32_t index = seeks_lamps ? search.next(stack) : kNone;
        if (index == kNone && suns_left == 0) break;
        if (index == kNone) index = --suns_left;
        const Emitter lamp = load(lights.emitters + index);
        const bool found_by_ray =
            (source.flags & kCameraRay) != 0 || (lamp.head.flags & kHitByRays) != 0;
        if (!found_by_ray || !sees(lamp.head.flags)) continue;
        const LightPath path = hit_lamp(lamp, start.origin, end.direction);
        const bool is_sun = lamp.head.kind == EmitterKind::Sun;
        if (path.scale == 0 ||
            (!is_sun && (path.distance <= start.t_min || path.distance >= reach)))
          continue;
        if (!is_sun) ++lamps_met;
        const float3 light = lamp.source.radiance * arriving(index, path.pdf) * path.scale;
        if ((lamp.head.flags & kVaries) != 0) {
          defer(deferred, {light, index, path.distance, deferred.count + 1});
        } else {
          add(light);
        }
      }
      if (deferred.count > 0)
        queue_job(deferred.light * float(deferred.count), deferred.emitter, deferred.distance);

      if (lamps_met > 0) {
        Bounces& bounces = launch.queues.paths.history[item].bounces;
        bounces.overall += min(lamps_met, kMaxBounces) * Bounces::kOneTransparent;
        if (bounces.transparent() >= launch.scene.integrator.transparent_path_limit) return false;
      }
      if (missed) gather_world();
      return true;
    }

    // Of several lamps with varying emission, one picked at random stands for all.
    struct Deferred {
      float3 light;
      uint32_t emitter;
      float distance;
      uint32_t count;
    };

    KERNEL_FN void defer(Deferred& kept, const Deferred& met) const {
      const uint32_t noise =
          mix_bits(as_uint(end.direction.x) ^ mix_bits(as_uint(end.direction.y) + met.count));
      if (noise % met.count == 0) kept = met;
      kept.count = met.count;
    }

    KERNEL_FN void gather_world() const {
      const SceneView& scene = launch.scene;
      const LightsView& lights = scene.lights;
      const float3 throughput = load(launch.queues.paths.weight + item).throughput;
      if ((source.flags & kNeedsGuides) != 0) add_guides(launch.film, source.pixel, throughput, {});
      if (scene.integrator.transparent_film != 0 && (source.flags & kSeesFilm) != 0) {
        return add_transparency(launch.film, source.pixel, average(throughput));
      }
      if (!sees(lights.world_visibility)) return;
      const Material& world = scene.materials[lights.world_material];
      if ((load(&world.programs.flags) & kConstantEmission) != 0) {
        return add(throughput * load(&world.emission).radiance);
      }
      const bool sampled = lights.world_map.width != 0 && (source.flags & kUnsampled) == 0;
      queue_job(sampled ? arriving(lights.sun_count, world_pdf(lights.world_map, end.direction))
                        : throughput,
                kNone, kLargest);
    }

    // The throughput, times this ray's share against a light sample of the given density.
    KERNEL_FN float3 arriving(uint32_t emitter, float pdf) const {
      const PathQueue& paths = launch.queues.paths;
      const PathWeight weight = load(paths.weight + item);
      if ((source.flags & kUnsampled) != 0) return weight.throughput;
      const Receiver receiver =
          receiver_of(start.origin, load(&paths.footprint[item].normal), source.flags);
      const float chosen = LightSelector(launch.scene.lights, receiver).probability(emitter);
      return weight.throughput * mis_weight(weight.pdf, chosen * pdf);
    }

    KERNEL_FN Bounces bounces() const { return launch.queues.paths.history[item].bounces; }

    KERNEL_FN void add(float3 light) const {
      add_light(launch.film, launch.scene.integrator, source.pixel, light, bounces().total());
    }

    KERNEL_FN void queue_job(float3 weight, uint32_t emitter, float distance) const {
      const Queues& queues = launch.queues;
      queues.emitter_jobs[append(&queues.counters->emitter_jobs)] = {
          start.origin, 1,        {end.direction, distance}, weight, emitter, source.flags,
          source.pixel, bounces()};
    }
  };
};

}  // namespace kiln::kernel::stages
