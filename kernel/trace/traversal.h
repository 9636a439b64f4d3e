#pragma once

#include "kernel/base/warp.h"
#include "kernel/data/launch.h"
#include "kernel/trace/intersect_node_avx2.h"
#include "kernel/trace/intersect_piece.h"

namespace kiln::kernel {

// Far more nodes than any ray visits in a scene within the limits.
constexpr uint32_t kMaxTraversalSteps = 1 << 22;

// Children of one node that a ray has yet to visit.
struct alignas(8) NodeGroup {
  uint32_t first;
  // Top byte: those to visit, nearest highest. Low byte: which slots are nodes.
  uint32_t bits;

  KERNEL_FN bool is_empty() const { return bits < 1 << 24; }
};

using TraversalStack = NodeGroup[2 * kMaxBvhDepth + 2];

// Moves bit s of the top byte to bit s ^ octant.
KERNEL_FN uint32_t order_by_distance(uint32_t hits, uint32_t octant) {
  if ((octant & 1) != 0) hits = (hits & 0x55000000) << 1 | (hits >> 1 & 0x55000000);
  if ((octant & 2) != 0) hits = (hits & 0x33000000) << 2 | (hits >> 2 & 0x33000000);
  if ((octant & 4) != 0) hits = (hits & 0x0F000000) << 4 | (hits >> 4 & 0x0F000000);
  return hits & ~kTriangleBits;
}

template <typename Query>
KERNEL_FN float time_of(const Query& query) {
  if constexpr (requires { query.time(); }) {
    return query.time();
  } else {
    return 0.5f;
  }
}

// One ray's way through both levels, a step at a time, so that a warp can take its steps together.
//
// A Query has start(), end() and source() to load its ray, visibility(), and
// meet(crossing, triangle, instance, slot, t_max), which may shorten `t_max` and returns whether
// the ray is finished. It may have time().
template <Shapes kShapes>
struct TraversalOf {
  TraceRay ray;
  float t_min, t_max;
  NodeGroup nodes = {};
  uint32_t triangle_hits = 0;
  uint32_t triangle_contents;
  uint32_t first_triangle;
  uint32_t depth = 0;
  uint32_t instance;
  uint32_t instance_depth;
  uint32_t steps;

  template <typename Query>
  KERNEL_FN void begin(const Query& query) {
    const RayStart start = query.start();
    const RayEnd end = query.end();
    ray = prepare_ray(start.origin, end.direction);
    t_min = start.t_min;
    t_max = end.t_max;
    nodes = {0, 1U << 31};
    triangle_hits = depth = steps = 0;
    instance = instance_depth = kNone;
  }

  KERNEL_FN bool has_nodes() const { return !nodes.is_empty() || depth != 0; }
  KERNEL_FN bool has_triangles() const { return triangle_hits != 0; }
  KERNEL_FN void stop() { nodes.bits = triangle_hits = depth = 0; }

  // Requires has_nodes() and not has_triangles(). It adds at most one entry to the stack.
  template <typename Query>
  KERNEL_FN void visit_node(const BvhView& bvh, const Query& query, NodeGroup* stack,
                            Counters* counters) {
    if (nodes.is_empty()) {
      if (depth == instance_depth) {
        ray = prepare_ray(query.start().origin, query.end().direction);
        instance = instance_depth = kNone;
      }
      nodes = stack[--depth];
    }
    const uint32_t bit = highest_bit(nodes.bits);
    const uint32_t slot = (bit - 24) ^ ray.octant;
    const uint32_t index = nodes.first + bit_count(nodes.bits & ((1U << slot) - 1));
    nodes.bits ^= 1U << bit;
    if (!nodes.is_empty()) stack[depth++] = nodes;
    nodes.bits = 0;
    if (++steps == kMaxTraversalSteps) {
      atomic_or(&counters->faults, kTraversalLimit);
      return stop();
    }

    BvhNode node = load(bvh.nodes + index);
    if (node.exponents == 0) {
      auto entry = bit_cast<InstanceNode>(node);
      if ((entry.visibility & query.visibility()) == 0) return;
      if (kShapes >= Shapes::Moving && bvh.blurs != 0) {
        const Motion motion = load(bvh.motions + entry.instance);
        if (motion.pose_count != 0) {
          entry.to_object = inverted(
              transform_at(bvh.poses + motion.first_pose, motion.pose_count, time_of(query)));
          if (is_zero(entry.to_object.x.axis)) return;
        }
      }
      node = load(bvh.nodes + entry.root);
      ray = prepare_ray(transform_point(entry.to_object, ray.origin),
                        transform_direction(entry.to_object, ray.direction));
      instance = entry.instance;
      instance_depth = depth;
    }
#ifdef __AVX2__
    const uint32_t hits = intersect_node_avx2(ray, node, t_min, t_max);
#else
    const uint32_t hits = intersect_node(ray, node, t_min, t_max);
#endif
    nodes = {node.first_child, order_by_distance(hits, ray.octant) | node.contents >> 24};
    triangle_hits = hits & kTriangleBits;
    triangle_contents = node.contents;
    first_triangle = node.first_triangle;
  }

  // Requires has_triangles().
  template <typename Query>
  KERNEL_FN void visit_triangle(const BvhView& bvh, Query& query) {
    const uint32_t below = (triangle_hits - 1) & ~triangle_hits;
    const uint32_t index = first_triangle + bit_count(triangle_contents & below);
    triangle_hits &= triangle_hits - 1;
    StoredSteps stored = {index, index, 0};
    if (kShapes >= Shapes::Moving && bvh.blurs != 0 && instance != kNone)
      stored = steps_around(load(bvh.motions + instance), index, time_of(query));
    const Triangle triangle = primitive_between(bvh.triangles, stored);
    const bool is_piece = kShapes != Shapes::Triangles && triangle.kind() != Primitive::Triangle;
    if (kShapes == Shapes::MovingTriangles && is_piece) return;
    const TriangleCrossing crossing =
        is_piece ? intersect_piece(ray, bit_cast<Piece>(triangle), t_min, t_max)
                 : intersect_triangle(ray, triangle, t_min, t_max);
    if (!crossing.found || (triangle.slot_and_visibility & query.visibility()) == 0) return;
    const uint32_t owner = instance != kNone ? instance : triangle.instance;
    const RaySource source = query.source();
    if (index == source.triangle && owner == source.instance) return;
    // A ray ignores the whole curve that it leaves, since hair's lobes hold the way through it.
    if (is_piece && owner == source.instance && source.triangle != kNone &&
        load(&bvh.triangles[source.triangle].primitive) == triangle.primitive)
      return;
    if (query.meet(crossing, index, owner, triangle.slot(), t_max)) stop();
  }
};

using Traversal = TraversalOf<Shapes::Moving>;

template <Shapes kShapes = Shapes::Moving, typename Query>
KERNEL_FLAT void trace_ray(const BvhView& bvh, Query& query, Counters* counters) {
  TraversalStack stack;
  TraversalOf<kShapes> traversal;
  traversal.begin(query);
  while (traversal.has_nodes()) {
    traversal.visit_node(bvh, query, stack, counters);
    while (traversal.has_triangles()) traversal.visit_triangle(bvh, query);
  }
}

// Traces a whole queue with warps that take new rays as theirs finish (Aila and Laine,
// "Understanding the Efficiency of Ray Traversal on GPUs", 2009). The Query also has open(item)
// and close().
template <Shapes kShapes = Shapes::Moving, typename Query>
KERNEL_FLAT void trace_queue(const BvhView& bvh, Query query, uint32_t count, uint32_t* taken,
                             Counters* counters) {
  // Refilling and testing triangles cost a warp as much for one lane as for all, so both wait
  // until enough lanes want them.
  constexpr uint32_t kIdleLanesToRefill = kWarpSize > 1 ? 8 : 1;
  constexpr uint32_t kNodeLanesPerTriangleLane = 2;

  TraversalStack stack;
  TraversalOf<kShapes> traversal = {};
  bool has_ray = false;
  bool rays_left = true;
  while (true) {
    const bool idle = !traversal.has_nodes() && !traversal.has_triangles();
    const uint32_t idle_lanes = warp_count(idle);
    if (idle_lanes >= (rays_left ? kIdleLanesToRefill : kWarpSize)) {
      if (idle && has_ray) query.close();
      if (!rays_left) return;
      if (idle) {
        const uint32_t item = append(taken);
        has_ray = item < count;
        if (has_ray) {
          query.open(item);
          traversal.begin(query);
        }
      }
      rays_left = warp_count(!has_ray) == 0;
    }

    if (traversal.has_nodes() && !traversal.has_triangles())
      traversal.visit_node(bvh, query, stack, counters);
    for (uint32_t round = 0; round < kBvhWidth * kMaxLeafTriangles; ++round) {
      const uint32_t triangle_lanes = warp_count(traversal.has_triangles());
      const uint32_t node_lanes = warp_count(traversal.has_nodes() && !traversal.has_triangles());
      if (triangle_lanes * kNodeLanesPerTriangleLane <= node_lanes) break;
      if (traversal.has_triangles()) traversal.visit_triangle(bvh, query);
    }
  }
}

}  // namespace kiln::kernel
