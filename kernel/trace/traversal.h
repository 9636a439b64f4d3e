#pragma once

// Walks a ray through the tree. The queries in queries.h drive it.

#include "kernel/base/warp.h"
#include "kernel/data/launch.h"
#include "kernel/geometry/primitive.h"
#include "kernel/trace/intersect_node_avx2.h"
#include "kernel/trace/intersect_segment.h"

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
KERNEL_FN constexpr uint32_t swapped_slots(uint32_t hits, uint32_t octant) {
  if ((octant & 1) != 0) hits = (hits & 0x55000000) << 1 | (hits >> 1 & 0x55000000);
  if ((octant & 2) != 0) hits = (hits & 0x33000000) << 2 | (hits >> 2 & 0x33000000);
  if ((octant & 4) != 0) hits = (hits & 0x0F000000) << 4 | (hits >> 4 & 0x0F000000);
  return hits & ~kTriangleBits;
}

#ifdef __CUDACC__
KERNEL_FN uint32_t order_by_distance(uint32_t hits, uint32_t octant) {
  return swapped_slots(hits, octant);
}
#else
struct SlotOrders {
  uint8_t of[8][1 << kBvhWidth] = {};

  constexpr SlotOrders() {
    for (uint32_t i = 0; i < sizeof of; ++i)
      of[i >> kBvhWidth][i & 255] = swapped_slots(i << 24, i >> kBvhWidth) >> 24;
  }
};
inline constexpr SlotOrders kSlotOrders;

KERNEL_FN uint32_t order_by_distance(uint32_t hits, uint32_t octant) {
  return uint32_t{kSlotOrders.of[octant][hits >> 24]} << 24;
}
#endif

// A GPU reads all of it at once, into registers. A CPU reads it where it is.
template <typename T>
class Fetched {
 public:
#ifdef __CUDACC__
  KERNEL_FN explicit Fetched(const T* source) : copy_(load(source)) {}
  KERNEL_FN const T& operator*() const { return copy_; }
#else
  explicit Fetched(const T* source) : source_(source) {}
  const T& operator*() const { return *source_; }
#endif
  KERNEL_FN const T* operator->() const { return &**this; }

 private:
#ifdef __CUDACC__
  T copy_;
#else
  const T* source_;
#endif
};

template <typename Query>
KERNEL_FN float time_of(const Query& query) {
  if constexpr (requires { query.time(); }) {
    return query.time();
  } else {
    return 0.5f;
  }
}

KERNEL_FN LeafTriangle blended(LeafTriangle blend, const LeafTriangle& to, float share) {
  const uint32_t tangents = bit_cast<LeafSegment>(blend).tangents;
  blend.a = deformed(blend.a, to.a, share);
  blend.b = deformed(blend.b, to.b, share);
  blend.c = deformed(blend.c, to.c, share);  // Or the radii.
  if (blend.label.kind() == PrimitiveKind::Splat) {
    blend.c.z = as_float(tangents);  // Its rotation.
  } else if (blend.label.kind() != PrimitiveKind::Triangle) {
    const auto turned = [&](uint32_t shift) {
      const float3 tangent =
          mix(unpack_coarse(tangents >> shift), unpack_coarse(as_uint(to.c.z) >> shift), share);
      return pack_coarsely(tangent) << shift;
    };
    blend.c.z = as_float(turned(0) | turned(16));
  }
  return blend;
}

KERNEL_FN LeafTriangle leaf_between(const LeafTriangle* leaves, const MotionSteps& steps) {
  const LeafTriangle from = load(leaves + steps.from);
  return steps.to == steps.from ? from : blended(from, load(leaves + steps.to), steps.share);
}

// A ray ignores the whole curve that it leaves, since hair's lobes hold the way through it.
KERNEL_FN bool leaves_curve(const SceneView& scene, const RaySource& source, uint32_t instance,
                            const LeafSegment& segment) {
  return instance == source.instance && source.primitive != kNone &&
         load(&primitive_of(scene, instance, source.primitive)->corners.c) == segment.curve;
}

// One ray's way through both levels, a step at a time, so that a warp can take its steps together.
template <Shapes kShapes>
struct Traversal {
  TraceRay ray;
  float t_min, t_max;
  NodeGroup nodes = {};
  uint32_t leaf_hits = 0;
  uint32_t leaf_contents;
  uint32_t first_leaf;
  uint32_t depth = 0;
  uint32_t instance;
  uint32_t instance_depth;
  uint32_t steps;

  template <typename Query>
  KERNEL_FN void begin(const SceneView& scene, const Query& query) {
    const RayStart start = query.start();
    const RayEnd end = query.end();
    ray = prepare_ray(start.origin, end.direction);
    t_min = start.t_min;
    t_max = end.t_max;
    nodes = {scene.tracer.root, 1U << 31};
    leaf_hits = depth = steps = 0;
    instance = instance_depth = kNone;
  }

  KERNEL_FN bool has_nodes() const { return (nodes.bits >> 24 | depth) != 0; }
  KERNEL_FN bool has_leaves() const { return leaf_hits != 0; }
  KERNEL_FN void stop() { nodes.bits = leaf_hits = depth = 0; }

  // Requires has_nodes() and not has_leaves(). It adds at most one entry to the stack.
  template <typename Query>
  KERNEL_FN void visit_node(const SceneView& scene, const Query& query, NodeGroup* stack,
                            Counters* counters) {
    const uint32_t index = take_node(query, stack, counters, nullptr);
    if (index != kNone) test_node(scene, query, index);
  }

  // The two halves of visit_node(). This gives kNone once the ray has reached its limit. Given
  // the ray as it began, it need not prepare that again after an instance.
  template <typename Query>
  KERNEL_FN uint32_t take_node(const Query& query, NodeGroup* stack, Counters* counters,
                               const TraceRay* world) {
    if (depth == instance_depth && nodes.is_empty()) {
      ray = world != nullptr ? *world : prepare_ray(query.start().origin, query.end().direction);
      instance = instance_depth = kNone;
    }
    // A branch costs a CPU more than a needless store.
    constexpr bool kAlways = kWarpSize == 1;
    NodeGroup group = nodes;
    if (kAlways) stack[depth] = group;
    if (kAlways || group.is_empty()) group = stack[depth -= group.is_empty() ? 1 : 0];
    const uint32_t bit = highest_bit(group.bits);
    const uint32_t slot = (bit - 24) ^ ray.octant;
    const uint32_t index = group.first + bit_count(group.bits & ((1U << slot) - 1));
    group.bits ^= 1U << bit;
    if (kAlways || !group.is_empty()) stack[depth] = group;
    depth += group.is_empty() ? 0 : 1;
    nodes = {};
    if (++steps != kMaxTraversalSteps) return index;
    atomic_or(&counters->faults, kTraversalLimit);
    stop();
    return kNone;
  }

  template <typename Query>
  KERNEL_FN void test_node(const SceneView& scene, const Query& query, uint32_t index) {
    Fetched<BvhNode> node(scene.tracer.nodes + index);
    if (node->exponents == 0) {
      auto entry = bit_cast<InstanceNode>(*node);
      if ((entry.visibility & query.visibility()) == 0) return;
      if (can_move(kShapes) && scene.geometry.blurs != 0) {
        const Motion motion = load(scene.geometry.motions + entry.instance);
        if (motion.pose_count != 0) {
          entry.to_object = inverted(transform_at(scene.geometry.poses + motion.first_pose,
                                                  motion.pose_count, time_of(query)));
          if (is_zero(entry.to_object.x.axis)) return;
        }
      }
      node = Fetched<BvhNode>(scene.tracer.nodes + entry.root);
      ray = prepare_ray(transform_point(entry.to_object, ray.origin),
                        transform_direction(entry.to_object, ray.direction));
      instance = entry.instance;
      instance_depth = depth;
    }
#ifdef __AVX2__
    const uint32_t hits = intersect_node_avx2(ray, *node, t_min, t_max);
#else
    const uint32_t hits = intersect_node(ray, *node, t_min, t_max);
#endif
    nodes = {node->first_child, order_by_distance(hits, ray.octant) | node->contents >> 24};
    leaf_hits = hits & kTriangleBits;
    leaf_contents = node->contents;
    first_leaf = node->first_leaf;
  }

  KERNEL_FN uint32_t next_leaf() const {
    return first_leaf + bit_count(leaf_contents & (leaf_hits - 1) & ~leaf_hits);
  }

  // Requires has_leaves().
  template <typename Query>
  KERNEL_FN void visit_leaf(const SceneView& scene, Query& query) {
    const uint32_t index = next_leaf();
    leaf_hits &= leaf_hits - 1;
    MotionSteps stored = {index, index, 0};
    if (can_move(kShapes) && scene.geometry.blurs != 0 && instance != kNone)
      stored = steps_around(load(scene.geometry.motions + instance), index, time_of(query));
    const LeafTriangle leaf = leaf_between(scene.tracer.leaves, stored);
    const bool is_segment =
        kShapes != Shapes::Triangles && leaf.label.kind() != PrimitiveKind::Triangle;
    if (kShapes == Shapes::MovingTriangles && is_segment) return;
    const auto noise = [&] { return noise_of(query.start(), query.end(), instance); };
    const TriangleCrossing crossing =
        is_segment ? intersect_segment(ray, bit_cast<LeafSegment>(leaf), t_min, t_max, noise)
                   : intersect_triangle(ray, leaf, t_min, t_max);
    if (!crossing.found || (leaf.label.bits & query.visibility()) == 0) return;
    const uint32_t owner = instance != kNone ? instance : leaf.instance;
    const RaySource source = query.source();
    if (leaf.primitive == source.primitive && owner == source.instance) return;
    if (is_segment && leaves_curve(scene, source, owner, bit_cast<LeafSegment>(leaf))) return;
    const Hit hit = {crossing.t, crossing.u, crossing.v, leaf.primitive};
    if (query.meet(Intersection{hit, owner, leaf.label}, t_max)) stop();
  }
};

}  // namespace kiln::kernel
