#pragma once

// Nodes that trace rays of their own. As in Cycles, shadows and light samples do without them.

#include "kernel/closure/closures.h"
#include "kernel/nodes/bump.h"
#include "kernel/nodes/geometry.h"
#include "kernel/sampling/shapes.h"
#include "kernel/sampling/sobol.h"
#include "kernel/trace/traversal.h"

namespace kiln::kernel {

constexpr uint32_t kMaxFeelers = 128;  // Blender's limit for a node's Samples.

struct Feeler {
  RayStart from;
  RayEnd to;
  RaySource leaves;
  uint32_t only_instance;  // Or kNone.
  uint32_t ray_kinds;
  bool takes_any;
  float when;
  Hit hit = {};
  uint32_t hit_instance = kNone;

  KERNEL_FN RayStart start() const { return from; }
  KERNEL_FN RayEnd end() const { return to; }
  KERNEL_FN RaySource source() const { return leaves; }
  KERNEL_FN float time() const { return when; }
  KERNEL_FN uint32_t visibility() const { return ray_kinds; }

  KERNEL_FN bool meet(const TriangleCrossing& crossing, uint32_t triangle, uint32_t instance,
                      uint32_t, float& t_max) {
    if (only_instance != kNone && instance != only_instance) return false;
    t_max = crossing.t;
    hit = {crossing.t, crossing.u, crossing.v, triangle};
    hit_instance = instance;
    return takes_any;
  }
};

struct Touch {
  Hit hit;
  uint32_t instance;  // kNone for a miss.
};

// A stack for the deepest tree allowed would not fit beside the interpreter's. This one holds as
// many levels, each with a sibling still to visit, as a balanced tree of 8^24 leaves has.
constexpr uint32_t kFeelerStackSize = 24;

KERNEL_OUTLINED Touch feel(const BvhView& bvh, Feeler feeler, Counters* counters) {
  NodeGroup stack[kFeelerStackSize];
  Traversal traversal;
  traversal.begin(feeler);
  while (traversal.has_nodes()) {
    if (traversal.depth == kFeelerStackSize) {
      atomic_or(&counters->faults, kTraversalLimit);
      break;
    }
    traversal.visit_node(bvh, feeler, stack, counters);
    while (traversal.has_triangles()) traversal.visit_triangle(bvh, feeler);
  }
  return {feeler.hit, feeler.hit_instance};
}

// Both normals are on the side that the ray came from.
struct Touched {
  float3 normal, true_normal;
  float u, v;
  bool backfacing;
};

KERNEL_OUTLINED Touched touched(const SceneView& scene, Touch touch, float3 direction, float time) {
  const ShadingPoint point =
      any_surface_at(scene, touch.hit, touch.instance, direction, 0, {}, 0, time).point;
  return {point.normal, point.true_normal, point.u, point.v, point.backfacing};
}

// A node's samples are stratified together, and with those of the pixel's other paths.
KERNEL_FN float4 feeler_random(const ShadingPoint& point, const PathFacts& path, uint32_t index,
                               uint32_t count) {
  const Sampler sampler(point.scene.sobol, ~point.scene.integrator.seed, path.pixel,
                        path.sample * count + index);
  return sampler.draw(SampleUse::Scatter, point.bounces.total() + point.bounces.transparent());
}

struct OcclusionIn {
  float3 color, normal;
  float distance;
  uint32_t samples;
  Switch inside, only_local, uses_world_distance;
};

struct OcclusionOut {
  float3 color;
  float open;
};

KERNEL_FN OcclusionOut stand_in(const OcclusionIn& in, const ShadingPoint&) {
  return {in.color, 1};
}

KERNEL_FN OcclusionOut ambient_occlusion(const OcclusionIn& in, const ShadingPoint& point,
                                         Closures& closures) {
  const uint32_t count = min(in.samples, kMaxFeelers);
  const float distance =
      in.uses_world_distance.on != 0 ? point.scene.integrator.ao_distance : in.distance;
  if (!(distance > 0) || count == 0 || point.triangle == kNone) return stand_in(in, point);
  const Frame frame =
      frame_around(normalize_or(in.normal, point.normal) * (in.inside.on != 0 ? -1.0f : 1.0f));
  const bool local = in.only_local.on != 0;
  float open = 0;
  KERNEL_NO_UNROLL
  for (uint32_t i = 0; i < count; ++i) {
    const float4 random = feeler_random(point, closures.path, i, count);
    const Feeler feeler = {
        {point.position, 0},
        {frame.to_world(sample_cosine_hemisphere({random.x, random.y})), distance},
        {point.triangle, point.instance, 0, 0},
        local ? point.instance : kNone,
        local ? kAllRays | kRaycastRay : kShadowRay,
        true,
        point.time};
    if (feel(point.scene.bvh, feeler, closures.path.counters).instance == kNone) open += 1;
  }
  return {in.color * (open / float(count)), open / float(count)};
}

struct BevelIn {
  float3 normal, unbevelled;
  float radius;
  uint32_t samples;
};

// The mean of the object's normals nearby, weighted by the cube of the distance from the radius.
// It finds them along lines through a disc: King et al., "BSSRDF Importance Sampling", 2013.
class NormalGatherer {
 public:
  KERNEL_FN NormalGatherer(const ShadingPoint& point, float radius)
      : point_(point), radius_(radius), axes_(surface_axes(point)) {}

  KERNEL_FN void gather(float2 random, Counters* counters) {
    Frame disc = axes_;
    float chance = 0.5f;
    if (!choose(0.5f, random.x)) {
      disc = choose(0.5f, random.x) ? Frame{axes_.z, axes_.y, axes_.x}
                                    : Frame{axes_.x, axes_.z, axes_.y};
      chance = 0.25f;
    }
    const float spread = sample_spread(random.y);
    const float height = sine_from_cosine(spread);
    const float3 start = {spread * cosf(kTwoPi * random.x), spread * sinf(kTwoPi * random.x),
                          height};
    Feeler feeler = {{point_.position + disc.to_world(start) * radius_, 0},
                     {-disc.z, 2 * height * radius_},
                     {kNone, kNone, 0, 0},
                     point_.instance,
                     kAllRays | kRaycastRay,
                     false,
                     point_.time};
    KERNEL_NO_UNROLL
    for (int crossed = 0; crossed < kMaxCrossings; ++crossed) {
      const Touch touch = feel(point_.scene.bvh, feeler, counters);
      if (touch.instance == kNone) return;
      const Touched met = touched(point_.scene, touch, -disc.z, point_.time);
      const float3 densities = axes_.to_local(met.true_normal) * float3{0.25f, 0.25f, 0.5f};
      const float distance = length({spread, height - touch.hit.t / radius_, 0});
      const float falloff = safe_divide(max(1 - distance, 0.0f), 1 - spread);
      const float weight = chance * fabsf(dot(disc.z, met.true_normal)) /
                           length_squared(densities) * falloff * falloff * falloff;
      total += met.normal * (met.backfacing ? -weight : weight);
      feeler.from.t_min = touch.hit.t * (1 + 0x1p-20f);
      feeler.leaves = {touch.hit.triangle, touch.instance, 0, 0};
    }
  }

  // Inverts the distribution whose density is 20 x (1 - x)^3, by halving.
  static KERNEL_FN float sample_spread(float random) {
    float x = 0.5f;
    float step = 0.25f;
    KERNEL_NO_UNROLL
    for (int i = 0; i < 12; ++i, step /= 2)
      x += 1 - square(square(1 - x)) * (1 + 4 * x) < random ? step : -step;
    return x;
  }

  float3 total = {};

 private:
  static constexpr int kMaxCrossings = 8;

  const ShadingPoint& point_;
  float radius_;
  Frame axes_;
};

KERNEL_FN VectorOut stand_in(const BevelIn& in, const ShadingPoint&) {
  return {normalize_or(in.normal, in.unbevelled)};
}

KERNEL_FN VectorOut bevel(const BevelIn& in, const ShadingPoint& point, Closures& closures) {
  constexpr float kLeastSharpness = 8;  // Cycles spares the rays after a blurry bounce.
  if (!(in.radius > 0) || !point.on_triangle() || closures.path.min_pdf < kLeastSharpness)
    return stand_in(in, point);
  NormalGatherer gatherer(point, in.radius);
  const uint32_t count = min(in.samples, kMaxFeelers);
  KERNEL_NO_UNROLL
  for (uint32_t i = 0; i < count; ++i) {
    const float4 random = feeler_random(point, closures.path, i, count);
    gatherer.gather({random.x, random.y}, closures.path.counters);
  }
  const float3 rounded =
      normalize_or(point.backfacing ? -gatherer.total : gatherer.total, in.unbevelled);
  return {normalize_or(in.normal + rounded - in.unbevelled, in.unbevelled)};
}

struct RaycastIn {
  float3 position, direction;
  float length;
  Switch only_local;
  Offset offset;
};

struct RaycastOut {
  float is_hit, is_self, distance;
  float3 position, normal;
  uint32_t triangle, instance;
  float u, v;
};

KERNEL_FN RaycastOut stand_in(const RaycastIn& in, const ShadingPoint&) {
  return {0, 0, in.length, {}, {}, kNone, kNone, 0, 0};
}

KERNEL_FN RaycastOut raycast(const RaycastIn& in, const ShadingPoint& point, Closures& closures) {
  if (!(in.length > 0) || is_zero(in.direction) || !is_finite(in.position + in.direction))
    return stand_in(in, point);
  // A bump's offset may have left the triangle, and gone under the next.
  const bool starts_here = is_zero(in.position - (point.position + in.offset.position));
  const Feeler feeler = {{in.position, 1.1f * length(in.offset.position)},
                         {in.direction, in.length},
                         {starts_here ? point.triangle : kNone, point.instance, 0, 0},
                         in.only_local.on != 0 ? point.instance : kNone,
                         in.only_local.on != 0 ? kAllRays | kRaycastRay : kRaycastRay,
                         false,
                         point.time};
  const Touch touch = feel(point.scene.bvh, feeler, closures.path.counters);
  if (touch.instance == kNone) return stand_in(in, point);
  const Touched met = touched(point.scene, touch, in.direction, point.time);
  return {1,
          touch.instance == point.instance ? 1.0f : 0.0f,
          touch.hit.t,
          in.position + in.direction * touch.hit.t,
          met.normal,
          touch.hit.triangle,
          touch.instance,
          met.u,
          met.v};
}

struct HitAttributeIn {
  RaycastOut found;
  AttributeRef attribute;
};

KERNEL_FN AttributeOut stand_in(const HitAttributeIn&, const ShadingPoint&) { return {}; }

KERNEL_FN AttributeOut attribute_at_hit(const HitAttributeIn& in, const ShadingPoint& point) {
  const RaycastOut& found = in.found;
  if (found.is_hit == 0) return stand_in(in, point);
  ShadingPoint there = bare_point(point.scene, {found.distance, found.u, found.v, found.triangle},
                                  found.instance, {}, 0, {}, 0);
  there.position = found.position;
  return point_attribute({{}, in.attribute, 1}, there);
}

}  // namespace kiln::kernel
