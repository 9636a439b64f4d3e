#pragma once

// The light that a ray takes from lamps, suns and the world.

#include "kernel/stages/guides.h"
#include "kernel/stages/motion_passes.h"
#include "kernel/stages/path_state.h"

namespace kiln::kernel {

// Where a ray of a path with these flags meets a lamp; a scale of 0 if it does not.
KERNEL_FN EmitterSample meet_lamp(const Emitter& lamp, uint32_t flags, const RayStart& start,
                                  float3 direction, float reach) {
  const bool found_by_ray = (flags & kCameraRay) != 0 || (lamp.head.flags & kHitByRays) != 0;
  if (!found_by_ray || (ray_visibility(flags) & lamp.head.flags) == 0) return {};
  const EmitterSample path = hit_lamp(lamp, start.origin, direction);
  const bool in_reach = path.distance > start.t_min && path.distance < reach;
  return lamp.head.kind == EmitterKind::Sun || in_reach ? path : EmitterSample{};
}

template <bool kFull>
struct EmitterHits {
  const Launch& launch;
  PathState<kFull> path;
  RayStart start;
  RayEnd end;

  KERNEL_FN EmitterHits(const Launch& source, uint32_t item, uint32_t flags)
      : launch(source),
        path(source, item, flags),
        start(load(path.paths().start + item)),
        end(load(path.paths().end + item)) {}

  // Returns whether the path goes on. As in Cycles, a lamp counts as a transparent surface.
  KERNEL_FN bool gather(float reach, bool seeks_lamps, bool leaves_scene) {
    const LightsView& lights = launch.scene.lights;
    reach = min(reach, end.t_max);
    uint32_t stack[kMaxLightTreeDepth];
    LampSearch search(lights.tree, start.origin, end.direction, reach);
    uint32_t suns_left = leaves_scene ? lights.sun_count : 0;
    uint32_t lamps_met = 0;
    Deferred deferred = {};
    while (true) {
      uint32_t index = seeks_lamps ? search.next(stack) : kNone;
      if (index == kNone && suns_left == 0) break;
      if (index == kNone) index = --suns_left;
      const Emitter lamp = load(lights.emitters + index);
      const EmitterSample met = meet_lamp(lamp, path.flags, start, end.direction, reach);
      if (met.scale == 0) continue;
      uint32_t light_group = kNone;
      if constexpr (kFull) {
        const ObjectOptions& options = object_options_of(launch.scene, lamp.shape.instance);
        if (!is_found_by_ray(options, path.flags, path.extras.receiver_set)) continue;
        if ((lamp.head.flags & kCastsCaustics) != 0 && ignores_caustic_lights()) continue;
        light_group = options.light_group;
      }
      if (lamp.head.kind != EmitterKind::Sun) ++lamps_met;
      const float3 light = lamp.source.radiance * arriving(index, met.pdf) * met.scale;
      if ((lamp.head.flags & kVaries) != 0) {
        defer(deferred, {light, index, met.distance, deferred.count + 1});
      } else {
        path.add(light, bounces().total(), light_group);
      }
    }
    if (deferred.count > 0)
      queue_job(deferred.light * float(deferred.count), deferred.emitter, deferred.distance);

    if (lamps_met > 0) {
      Bounces& counted = path.paths().history[path.item].bounces;
      counted.overall += min(lamps_met, kMaxBounces) * Bounces::kOneTransparent;
      if (counted.transparent() >= launch.scene.integrator.transparent_path_limit) return false;
    }
    if (leaves_scene) leave_scene();
    return true;
  }

  KERNEL_FN void gather_world() const {
    const SceneView& scene = launch.scene;
    const LightsView& lights = scene.lights;
    if ((ray_visibility(path.flags) & lights.world_visibility) == 0) return;
    if (ignores_caustic_lights() && lights.world_casts_caustics != 0) return;
    const bool ambient = kFull && is_ambient_bounce(scene.integrator, bounces());
    const float strength = ambient ? scene.integrator.ao_factor : 1.0f;
    const Material& world = scene.materials[lights.world_material];
    const uint32_t needs_program = kFull && path.has(kCameraRay) ? kWritesAovs : 0U;
    const bool by_portals = kFull && lights.portal_count > 0;
    float3 weight = path.throughput;
    if ((lights.world_map.width != 0 || by_portals) && !path.has(kUnsampled)) {
      weight = arriving(lights.sun_count,
                        by_portals ? world_pdf_with_portals(lights, start.origin, end.direction)
                                   : world_pdf(lights.world_map, end.direction));
    }
    if ((load(&world.programs.flags) & (kConstantEmission | needs_program)) == kConstantEmission) {
      return path.add(weight * load(&world.emission).radiance * strength, bounces().total(),
                      scene.object_options.world_group, kEnvironment);
    }
    const bool is_filtered = scene.texture_cache.images != nullptr;
    queue_job(weight * strength, kNone,
              is_filtered ? load(&path.paths().footprint[path.item].spread) : kLargest);
  }

 private:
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

  KERNEL_FN void leave_scene() {
    const FilmView& film = launch.film;
    if (path.has(kNeedsGuides) || film.has_surface_passes != 0) describe_background();
    if (launch.scene.integrator.transparent_film != 0 && path.has(kSeesFilm)) {
      add_transparency(film, path.pixel, path.flags, average(path.throughput));
      if (!kFull || film.planes[kEnvironment] == nullptr || path.has(kCatcherPass)) return;
      path.flags |= kBackdrop;
    }
    gather_world();
  }

  KERNEL_FN void describe_background() const {
    const FilmView& film = launch.film;
    const SceneView& scene = launch.scene;
    if (path.has(kNeedsGuides) && bounces().total() == 0 &&
        scene.integrator.blender_version.has(Behaviour::DenoisingDepthOfBackground)) {
      const float depth =
          end.t_max - start.t_min + clipped_distance(scene, end.direction, bounces());
      add_if_wanted(film, kGuideNormal, path.pixel, {},
                    depth * average(path.pass_weights.guide_weight()));
    }
    if (kFull && film.planes[kBackwardMotion] != nullptr && scene.shutter.gives_vectors != 0 &&
        path.has(kNeedsGuides) && bounces().total() == 0)
      add_if_wanted(film, kBackwardMotion, path.pixel,
                    backward_motion_of_world(scene, end.direction));
    if (!path.has(kSeesFilm) || path.has(kCatcherPass | kDescribed)) return;
    if (load(&path.paths().history[path.item].sample) != film.first_sample) return;
    store_if_wanted(film, kPlace, path.pixel, {});
    store_if_wanted(film, kIndices, path.pixel, {});
    store_if_wanted(film, kFirstMotion, path.pixel, {});
  }

  // The throughput, times this ray's share against a light sample of the given density.
  KERNEL_FN float3 arriving(uint32_t emitter, float pdf) const {
    if (path.has(kUnsampled)) return path.throughput;
    const Receiver receiver = path.last_receiver();
    const float chosen = LightSelector(launch.scene.lights, receiver).probability({emitter});
    return path.throughput *
           mis_weight(load(&path.paths().weight[path.item].pdf),
                      path.weighing_pdf(receiver, {emitter}, end.direction, chosen, pdf));
  }

  KERNEL_FN bool ignores_caustic_lights() const {
    return kFull && (path.extras.caustics & kIgnoresCausticLights) != 0;
  }

  KERNEL_FN Bounces bounces() const { return path.paths().history[path.item].bounces; }

  KERNEL_FN void queue_job(float3 weight, uint32_t emitter, float distance) const {
    const Queues& queues = launch.queues;
    const uint32_t place = append(&queues.counters->emitter_jobs);
    queues.emitter_jobs[place] = {start.origin, 1,        {end.direction, distance},
                                  weight,       emitter,  path.flags,
                                  path.pixel,   bounces()};
    if (path.has_pass_weights()) queues.job_pass_weights[place] = path.pass_weights;
  }
};

}  // namespace kiln::kernel
