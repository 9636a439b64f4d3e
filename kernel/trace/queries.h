#pragma once

// All that the rest of the kernels may ask of a tracer. Another tracer has to answer these four.
//
// A Query describes its ray with start(), end(), source(), visibility() and, if it likes, time().
// The ray never hits its source: that primitive, or the whole curve that it belongs to. The tracer
// calls meet(intersection, t_max) once for each hit nearer than `t_max`, in any order. That may
// shorten `t_max`, and returns whether the ray is finished.

#include "kernel/trace/traversal.h"

#ifndef __CUDACC__
#include "kernel/trace/ray_group.h"
#endif

namespace kiln::kernel {

// Traces one ray from the calling thread.
template <Shapes kShapes = Shapes::Moving, typename Query>
KERNEL_FLAT void trace_ray(const SceneView& scene, Query& query, Counters* counters) {
  TraversalStack stack;
  Traversal<kShapes> traversal;
  traversal.begin(scene, query);
  while (traversal.has_nodes()) {
    traversal.visit_node(scene, query, stack, counters);
    while (traversal.has_leaves()) traversal.visit_leaf(scene, query);
  }
}

// Traces a whole queue with warps that take new rays as theirs finish (Aila and Laine,
// "Understanding the Efficiency of Ray Traversal on GPUs", 2009). The Query also has open(item)
// and close().
template <Shapes kShapes = Shapes::Moving, typename Query>
KERNEL_FLAT void trace_queue(const SceneView& scene, Query query, uint32_t count, uint32_t* taken,
                             Counters* counters) {
#ifndef __CUDACC__
  RayGroup<kShapes, Query>(scene, query, counters).trace(count, taken);
#else
  // Refilling and testing leaves cost a warp as much for one lane as for all, so both wait until
  // enough lanes want them.
  constexpr uint32_t kIdleLanesToRefill = 8;
  constexpr uint32_t kNodeLanesPerLeafLane = 2;

  TraversalStack stack;
  Traversal<kShapes> traversal = {};
  bool has_ray = false;
  bool rays_left = true;
  while (true) {
    const bool idle = !traversal.has_nodes() && !traversal.has_leaves();
    const uint32_t idle_lanes = warp_count(idle);
    if (idle_lanes >= (rays_left ? kIdleLanesToRefill : kWarpSize)) {
      if (idle && has_ray) query.close();
      if (!rays_left) return;
      if (idle) {
        const uint32_t item = append(taken);
        has_ray = item < count;
        if (has_ray) {
          query.open(item);
          traversal.begin(scene, query);
        }
      }
      rays_left = warp_count(!has_ray) == 0;
    }

    if (traversal.has_nodes() && !traversal.has_leaves())
      traversal.visit_node(scene, query, stack, counters);
    for (uint32_t round = 0; round < kBvhWidth * kMaxLeafTriangles; ++round) {
      const uint32_t leaf_lanes = warp_count(traversal.has_leaves());
      const uint32_t node_lanes = warp_count(traversal.has_nodes() && !traversal.has_leaves());
      if (leaf_lanes * kNodeLanesPerLeafLane <= node_lanes) break;
      if (traversal.has_leaves()) traversal.visit_leaf(scene, query);
    }
  }
#endif
}

// For hits that take much work, such as a material's program: the lanes of a warp each find one,
// and then call shade(intersection) together. That returns whether the ray goes on, and this
// whether it reached its end. In place of meet(), the Filter has accepts(intersection, t_max).
template <typename Filter, typename Shade>
KERNEL_FN bool shade_each_hit(const SceneView& scene, Filter& filter, Counters* counters,
                              const Shade& shade) {
  struct Pausing {
    Filter& filter;
    Intersection found;

    KERNEL_FN RayStart start() const { return filter.start(); }
    KERNEL_FN RayEnd end() const { return filter.end(); }
    KERNEL_FN RaySource source() const { return filter.source(); }
    KERNEL_FN uint32_t visibility() const { return filter.visibility(); }
    KERNEL_FN float time() const { return time_of(filter); }
    KERNEL_FN bool meet(const Intersection& met, float& t_max) {
      if (filter.accepts(met, t_max)) found = met;
      return false;
    }
  } query = {filter, {}};
  TraversalStack stack;
  Traversal<Shapes::Moving> traversal;
  traversal.begin(scene, filter);
  do {
    query.found.instance = kNone;
    while (query.found.instance == kNone) {
      if (traversal.has_leaves()) {
        traversal.visit_leaf(scene, query);
      } else if (traversal.has_nodes()) {
        traversal.visit_node(scene, filter, stack, counters);
      } else {
        return true;
      }
    }
  } while (shade(query.found));
  return false;
}

// A ray that a shader node casts.
struct ProbeRay {
  RayStart start;
  RayEnd end;
  uint32_t source_primitive = kNone;
  uint32_t source_instance = kNone;
  uint32_t only_instance = kNone;
  uint32_t visibility;
  bool takes_any_hit = false;  // Otherwise the closest.
  float time;
};

// Safe to call from within a material's program.
KERNEL_OUTLINED Intersection find_hit(const SceneView& scene, ProbeRay ray, Counters* counters) {
  struct Query {
    ProbeRay ray;
    Intersection found;

    KERNEL_FN RayStart start() const { return ray.start; }
    KERNEL_FN RayEnd end() const { return ray.end; }
    KERNEL_FN RaySource source() const { return {ray.source_primitive, ray.source_instance, 0, 0}; }
    KERNEL_FN uint32_t visibility() const { return ray.visibility; }
    KERNEL_FN float time() const { return ray.time; }
    KERNEL_FN bool meet(const Intersection& met, float& t_max) {
      if (ray.only_instance != kNone && met.instance != ray.only_instance) return false;
      t_max = met.hit.t;
      found = met;
      return ray.takes_any_hit;
    }
  } query = {ray, {.hit = {}, .instance = kNone, .label = {}}};

  // A stack for the deepest tree allowed would not fit beside the interpreter's. This one holds as
  // many levels, each with a sibling still to visit, as a balanced tree of 8^24 leaves has.
  constexpr uint32_t kStackSize = 24;
  NodeGroup stack[kStackSize];
  Traversal<Shapes::Moving> traversal;
  traversal.begin(scene, query);
  while (traversal.has_nodes()) {
    if (traversal.depth == kStackSize) {
      atomic_or(&counters->faults, kTraversalLimit);
      break;
    }
    traversal.visit_node(scene, query, stack, counters);
    while (traversal.has_leaves()) traversal.visit_leaf(scene, query);
  }
  return query.found;
}

}  // namespace kiln::kernel
