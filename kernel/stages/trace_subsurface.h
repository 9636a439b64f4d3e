#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/sampling/sobol.h"
#include "kernel/stages/path_rules.h"
#include "kernel/stages/stage.h"
#include "kernel/subsurface/burley.h"
#include "kernel/subsurface/random_walk.h"
#include "kernel/trace/queries.h"

namespace kiln::kernel::stages {

// It sees the entry's instance alone, and writes its hit where the path's own would be.
struct SubsurfaceRay {
  const Queues& queues;
  uint32_t path = kNone;
  float3 origin = {};
  RayEnd to = {};
  uint32_t left_primitive = kNone;
  bool found = false;

  KERNEL_FN uint32_t own_instance() const { return load(&queues.paths.source[path].instance); }
  KERNEL_FN RayStart start() const { return {origin, 0}; }
  KERNEL_FN RayEnd end() const { return to; }
  KERNEL_FN RaySource source() const { return {left_primitive, own_instance(), 0, 0}; }
  KERNEL_FN uint32_t visibility() const { return kAllRays; }
  KERNEL_FN float time() const { return load(&queues.paths.footprint[path].time); }

  KERNEL_FN bool meet(const Intersection& met, float& t_max) {
    if (met.instance != own_instance()) return false;
    t_max = met.hit.t;
    keep(met.hit);
    return false;
  }

  KERNEL_FN void keep(const Hit& hit) {
    queues.hits[path] = hit;
    found = true;
  }

  // The exit is shaded as if a ray had come from outside.
  KERNEL_FN void come_out(float3 outward, float3 throughput) const {
    queues.hit_instances[path] = own_instance();
    queues.paths.end[path].direction = -outward;
    queues.paths.weight[path].throughput = throughput;
  }
};

// Each exit along it has a chance to be the one.
struct ProbingRay : SubsurfaceRay {
  const SceneView& scene;
  const BurleyProbe& profile;
  float random;
  float total = 0;
  float3 color = {};

  KERNEL_FN bool meet(const Intersection& met, float&) {
    if (met.instance != own_instance()) return false;
    const float3 weight =
        profile.weight(met.hit.t, outward_normal(scene, met.hit.primitive, met.instance, time()));
    if (!(sum(weight) > 0)) return false;
    total += sum(weight);
    if (!choose(sum(weight) / total, random)) return false;
    color = weight / sum(weight);
    keep(met.hit);
    return false;
  }
};

// Finds where the paths that went under a surface come out, and files that as their hit.
template <typename Tracing>
struct SubsurfaceTracing {
  static KERNEL_FN void run(const Launch& launch) {
    Counters& counters = *launch.queues.counters;
    for (uint32_t next = 0; (next = append(&counters.probes_taken)) < counters.subsurface_events;) {
      if (load(&launch.queues.subsurface_events[next].method) == BssrdfMethod::Burley)
        probe(launch, load(launch.queues.subsurface_events + next));
    }
    walk_all(launch);
  }

 private:
  static KERNEL_FN float4 draw(const Launch& launch, uint32_t path) {
    const PathQueue& paths = launch.queues.paths;
    const PathHistory history = load(paths.history + path);
    const Sampler sampler(launch.scene.sobol, launch.scene.integrator.noise,
                          launch.scene.bake.noise_of(load(&paths.source[path].pixel)),
                          history.sample);
    return sampler.draw(SampleUse::Medium, vertex_number(history.bounces) + 0x8000);
  }

  static KERNEL_FN void probe(const Launch& launch, const SubsurfaceEvent& event) {
    const Queues& queues = launch.queues;
    const float4 random = draw(launch, event.path);
    const BurleyProbe profile(event.radius, event.normal, xyz(random));
    if (!(profile.length > 0)) return;
    const float3 origin = load(queues.paths.start + event.path).origin + profile.origin;
    ProbingRay ray = {{queues, event.path, origin, {profile.direction, profile.length}},
                      launch.scene,
                      profile,
                      random.w};
    Tracing::trace(launch, ray);
    if (!ray.found) return;
    const float3 normal = outward_normal(launch.scene, queues.hits[event.path].primitive,
                                         ray.own_instance(), ray.time());
    ray.come_out(event.from_behind != 0 ? -normal : normal,
                 queues.paths.weight[event.path].throughput * ray.color * ray.total);
  }

  // A lane takes a new path as soon as its own ends, since walks differ much in length.
  static KERNEL_FN void walk_all(const Launch& launch) {
    const Queues& queues = launch.queues;
    Counters* counters = queues.counters;
    SubsurfaceRay ray = {queues};
    RandomWalk walk = {};
    bool events_left = true;
    while (true) {
      if (ray.path == kNone && events_left) {
        const uint32_t next = append(&counters->subsurface_events_taken);
        events_left = next < counters->subsurface_events;
        if (events_left) begin(launch, load(queues.subsurface_events + next), ray, walk);
      }
      if (warp_count(ray.path != kNone || events_left) == 0) return;
      if (ray.path == kNone) continue;

      ray.to = {walk.direction, walk.free_path()};
      ray.found = false;
      Tracing::trace(launch, ray);
      if (ray.found) ray.come_out(walk.direction, walk.leave(queues.hits[ray.path].t));
      ray.origin += walk.direction * ray.to.t_max;
      ray.left_primitive = kNone;
      if (ray.found || !walk.scatter(ray.to.t_max)) ray.path = kNone;
    }
  }

  static KERNEL_FN void begin(const Launch& launch, const SubsurfaceEvent& event,
                              SubsurfaceRay& ray, RandomWalk& walk) {
    if (event.method == BssrdfMethod::Burley) return;
    const PathQueue& paths = launch.queues.paths;
    const float4 random = draw(launch, event.path);
    ray.path = event.path;
    ray.origin = load(paths.start + event.path).origin;
    ray.left_primitive = load(&paths.source[event.path].primitive);
    walk.begin(event, paths.end[event.path].direction, paths.weight[event.path].throughput,
               {random.x, random.y}, mix_bits(as_uint(random.z)) ^ as_uint(random.w));
  }
};

struct ThroughWholeScene {
  template <typename Query>
  static KERNEL_FN void trace(const Launch& launch, Query& query) {
    trace_ray<Shapes::MovingTriangles>(launch.scene, query, launch.queues.counters);
  }
};

using trace_subsurface = SubsurfaceTracing<ThroughWholeScene>;

}  // namespace kiln::kernel::stages
