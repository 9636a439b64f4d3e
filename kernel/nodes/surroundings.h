#pragma once

// Nodes that trace rays of their own. As in Cycles, shadows and light samples do without them.

#include "kernel/closure/closures.h"
#include "kernel/nodes/bump.h"
#include "kernel/nodes/geometry.h"
#include "kernel/sampling/shapes.h"
#include "kernel/sampling/sobol.h"
#include "kernel/trace/queries.h"

namespace kiln::kernel {

constexpr uint32_t kMaxProbeRays = 128;  // Blender's limit for a node's Samples.

// Both normals are on the side that the ray came from.
struct HitNormals {
  float3 normal, true_normal;
  float u, v;
  bool backfacing;
};

KERNEL_OUTLINED HitNormals normals_at(const SceneView& scene, Intersection found, float3 direction,
                                      float time) {
  const ShadingPoint point =
      any_surface_at(scene, found.hit, found.instance, direction, 0, {}, 0, time).point;
  return {point.normal, point.true_normal, point.u, point.v, point.backfacing};
}

// A node's samples are stratified together, and with those of the pixel's other paths.
KERNEL_FN float4 probe_random(const ShadingPoint& point, const PathContext& path, uint32_t index,
                              uint32_t count) {
  const Sampler sampler(point.scene.sobol, point.scene.integrator.noise.inverted(), path.pixel,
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
  const uint32_t count = min(in.samples, kMaxProbeRays);
  const float distance =
      in.uses_world_distance.on != 0 ? point.scene.integrator.ao_distance : in.distance;
  if (!(distance > 0) || count == 0 || point.primitive == kNone) return stand_in(in, point);
  const Frame frame =
      frame_around(normalize_or(in.normal, point.normal) * (in.inside.on != 0 ? -1.0f : 1.0f));
  const bool local = in.only_local.on != 0;
  float open = 0;
  KERNEL_NO_UNROLL
  for (uint32_t i = 0; i < count; ++i) {
    const float4 random = probe_random(point, closures.path, i, count);
    const ProbeRay ray = {
        .start = {point.position, 0},
        .end = {frame.to_world(sample_cosine_hemisphere({random.x, random.y})), distance},
        .source_primitive = point.primitive,
        .source_instance = point.instance,
        .only_instance = local ? point.instance : kNone,
        .visibility = local ? kAllRays | kRaycastRay : kShadowRay,
        .takes_any_hit = true,
        .time = point.time};
    if (find_hit(point.scene, ray, closures.path.counters).instance == kNone) open += 1;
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
    ProbeRay ray = {.start = {point_.position + disc.to_world(start) * radius_, 0},
                    .end = {-disc.z, 2 * height * radius_},
                    .only_instance = point_.instance,
                    .visibility = kAllRays | kRaycastRay,
                    .time = point_.time};
    KERNEL_NO_UNROLL
    for (int crossed = 0; crossed < kMaxCrossings; ++crossed) {
      const Intersection found = find_hit(point_.scene, ray, counters);
      if (found.instance == kNone) return;
      const HitNormals met = normals_at(point_.scene, found, -disc.z, point_.time);
      const float3 densities = axes_.to_local(met.true_normal) * float3{0.25f, 0.25f, 0.5f};
      const float distance = length({spread, height - found.hit.t / radius_, 0});
      const float falloff = safe_divide(max(1 - distance, 0.0f), 1 - spread);
      const float weight = chance * fabsf(dot(disc.z, met.true_normal)) /
                           length_squared(densities) * falloff * falloff * falloff;
      total += met.normal * (met.backfacing ? -weight : weight);
      ray.start.t_min = found.hit.t * (1 + 0x1p-20f);
      ray.source_primitive = found.hit.primitive;
      ray.source_instance = found.instance;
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
  const uint32_t count = min(in.samples, kMaxProbeRays);
  KERNEL_NO_UNROLL
  for (uint32_t i = 0; i < count; ++i) {
    const float4 random = probe_random(point, closures.path, i, count);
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
  uint32_t primitive, instance;
  float u, v;
};

KERNEL_FN RaycastOut stand_in(const RaycastIn& in, const ShadingPoint&) {
  return {.is_hit = 0,
          .is_self = 0,
          .distance = in.length,
          .position = {},
          .normal = {},
          .primitive = kNone,
          .instance = kNone,
          .u = 0,
          .v = 0};
}

KERNEL_FN RaycastOut raycast(const RaycastIn& in, const ShadingPoint& point, Closures& closures) {
  if (!(in.length > 0) || is_zero(in.direction) || !is_finite(in.position + in.direction))
    return stand_in(in, point);
  // A bump's offset may have left the triangle, and gone under the next.
  const bool starts_here = is_zero(in.position - (point.position + in.offset.position));
  const ProbeRay ray = {.start = {in.position, 1.1f * length(in.offset.position)},
                        .end = {in.direction, in.length},
                        .source_primitive = starts_here ? point.primitive : kNone,
                        .source_instance = point.instance,
                        .only_instance = in.only_local.on != 0 ? point.instance : kNone,
                        .visibility = in.only_local.on != 0 ? kAllRays | kRaycastRay : kRaycastRay,
                        .time = point.time};
  const Intersection found = find_hit(point.scene, ray, closures.path.counters);
  if (found.instance == kNone) return stand_in(in, point);
  const HitNormals met = normals_at(point.scene, found, in.direction, point.time);
  return {.is_hit = 1,
          .is_self = found.instance == point.instance ? 1.0f : 0.0f,
          .distance = found.hit.t,
          .position = in.position + in.direction * found.hit.t,
          .normal = met.normal,
          .primitive = found.hit.primitive,
          .instance = found.instance,
          .u = met.u,
          .v = met.v};
}

struct HitAttributeIn {
  RaycastOut found;
  AttributeRef attribute;
};

KERNEL_FN AttributeOut stand_in(const HitAttributeIn&, const ShadingPoint&) { return {}; }

KERNEL_FN AttributeOut attribute_at_hit(const HitAttributeIn& in, const ShadingPoint& point) {
  const RaycastOut& found = in.found;
  if (found.is_hit == 0) return stand_in(in, point);
  ShadingPoint there = bare_point(point.scene, {found.distance, found.u, found.v, found.primitive},
                                  found.instance, {}, 0, {}, 0);
  there.position = found.position;
  return point_attribute({{}, in.attribute, 1}, there);
}

}  // namespace kiln::kernel
