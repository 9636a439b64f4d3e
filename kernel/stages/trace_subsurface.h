#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/sampling/sobol.h"
#include "kernel/stages/path_rules.h"
#include "kernel/stages/stage.h"
#include "kernel/subsurface/burley.h"
#include "kernel/subsurface/random_walk.h"
#include "kernel/trace/traversal.h"

namespace kiln::kernel::stages {

// Finds where the paths that went under a surface come out, and files that as their hit. A lane
// takes a new path as soon as its own ends, since walks differ much in length.
struct trace_subsurface {
  // Sees the entry's instance alone.
  struct Query {
    const SceneView& scene;
    RayStart from;
    RayEnd to;
    uint32_t entry_triangle, own_instance;
    float shutter_time;
    Hit hit;
    // With a probe, each exit has a chance to be the one.
    const BurleyProbe* probe;
    float3 probed_weight, probed_normal;
    float total, random;

    KERNEL_FN RayStart start() const { return from; }
    KERNEL_FN RayEnd end() const { return to; }
    KERNEL_FN RaySource source() const { return {entry_triangle, own_instance, 0, 0}; }
    KERNEL_FN uint32_t visibility() const { return kAllRays; }
    KERNEL_FN float time() const { return shutter_time; }

    KERNEL_FN bool meet(const TriangleCrossing& crossing, uint32_t triangle, uint32_t instance,
                        uint32_t, float& t_max) {
      if (instance != own_instance) return false;
      if (probe == nullptr) {
        t_max = crossing.t;
      } else if (!wins(crossing.t, outward_normal(scene, triangle, instance, shutter_time))) {
        return false;
      }
      hit = {crossing.t, crossing.u, crossing.v, triangle};
      return false;
    }

    KERNEL_FN bool wins(float t, float3 normal) {
      const float3 weight = probe->weight(t, normal);
      if (!(sum(weight) > 0)) return false;
      total += sum(weight);
      if (!choose(sum(weight) / total, random)) return false;
      probed_weight = weight / sum(weight);
      probed_normal = normal;
      return true;
    }
  };

  static KERNEL_FN void run(const Launch& launch) {
    const Queues& queues = launch.queues;
    Counters* counters = queues.counters;
    Query query = {launch.scene, {}, {}, 0, 0, 0, {}, nullptr, {}, {}, 0, 0};
    RandomWalk walk = {};
    uint32_t path = kNone;
    bool dives_left = true;
    while (true) {
      if (path == kNone && dives_left) {
        const uint32_t next = append(&counters->dives_taken);
        dives_left = next < counters->dives;
        if (dives_left) path = begin(launch, load(queues.dives + next), query, walk);
      }
      if (warp_count(path != kNone || dives_left) == 0) return;
      if (path == kNone) continue;

      query.to = {walk.direction, walk.free_path()};
      query.hit.triangle = kNone;
      trace_ray<Shapes::MovingTriangles>(launch.scene.bvh, query, counters);
      if (query.hit.triangle != kNone) {
        come_out(queues, path, query, walk.direction, walk.leave(query.hit.t));
        path = kNone;
        continue;
      }
      query.from.origin += walk.direction * query.to.t_max;
      query.entry_triangle = kNone;
      if (!walk.scatter(query.to.t_max)) path = kNone;
    }
  }

 private:
  // Returns the path if it has to walk.
  static KERNEL_FN uint32_t begin(const Launch& launch, const Dive& dive, Query& query,
                                  RandomWalk& walk) {
    const PathQueue& paths = launch.queues.paths;
    const RaySource source = load(paths.source + dive.path);
    const PathHistory history = load(paths.history + dive.path);
    const float3 throughput = paths.weight[dive.path].throughput;
    const Sampler sampler(launch.scene.sobol, launch.scene.integrator.seed, source.pixel,
                          history.sample);
    const float4 random = sampler.draw(SampleUse::Medium, vertex_number(history.bounces) + 0x8000);
    query.from = load(paths.start + dive.path);
    query.entry_triangle = source.triangle;
    query.own_instance = source.instance;
    query.shutter_time = load(&paths.footprint[dive.path].time);
    if (dive.method != DiveMethod::Burley) {
      walk.begin(dive, paths.end[dive.path].direction, throughput, {random.x, random.y},
                 mix_bits(as_uint(random.z)) ^ as_uint(random.w));
      return dive.path;
    }

    const BurleyProbe probe(dive.radius, dive.normal, xyz(random));
    Query probing = query;
    probing.from.origin += probe.origin;
    probing.to = {probe.direction, probe.length};
    probing.entry_triangle = kNone;
    probing.probe = &probe;
    probing.random = random.w;
    if (probe.length > 0)
      trace_ray<Shapes::MovingTriangles>(launch.scene.bvh, probing, launch.queues.counters);
    if (probing.total > 0) {
      come_out(launch.queues, dive.path, probing,
               dive.from_behind != 0 ? -probing.probed_normal : probing.probed_normal,
               throughput * probing.probed_weight * probing.total);
    }
    return kNone;
  }

  // The exit is shaded as if a ray had come from outside.
  static KERNEL_FN void come_out(const Queues& queues, uint32_t path, const Query& query,
                                 float3 outward, float3 throughput) {
    queues.hits[path] = query.hit;
    queues.hit_instances[path] = query.own_instance;
    queues.paths.end[path].direction = -outward;
    queues.paths.weight[path].throughput = throughput;
  }
};

}  // namespace kiln::kernel::stages
