#pragma once

// Nodes that describe the ray, the object and the view.

#include "kernel/closure/fresnel.h"
#include "kernel/geometry/curve.h"
#include "kernel/nodes/hash.h"

namespace kiln::kernel {

struct PathFlagIn {
  uint32_t mask;
};

KERNEL_FN ValueOut path_flag(const PathFlagIn& in, const ShadingPoint& point) {
  return {(point.path_flags & in.mask) != 0 ? 1.0f : 0.0f};
}

struct PathDepthsOut {
  float ray_length, ray, diffuse, glossy, transparent, transmission, portal;
};

KERNEL_FN PathDepthsOut path_depths(const NoInputs&, const ShadingPoint& point) {
  const Bounces& bounces = point.bounces;
  const uint32_t ahead = (point.path_flags & (kShadowRay | kLightSample)) != 0 ? 1 : 0;
  return {point.ray_length,        float(bounces.total() + ahead), float(bounces.diffuse()),
          float(bounces.glossy()), float(bounces.transparent()),   float(bounces.transmission()),
          float(bounces.portals())};
}

struct ObjectInfoOut {
  float3 location, color;
  float alpha, object_index, material_index, random;
};

KERNEL_FN ObjectInfoOut object_info(const NoInputs&, const ShadingPoint& point) {
  const SceneView& scene = point.scene;
  const float material_index = load(&scene.materials[point.material].emission.pass_index);
  if (point.instance == kNone) return {{}, {}, 0, 0, material_index, 0};
  const Instance& instance = scene.instances[point.instance];
  const Instance::Identity identity = load(&instance.identity);
  const Object object = load(&scene.objects[identity.object]);
  return {translation(to_world_of(point)),
          object.color,
          object.alpha,
          object.pass_index,
          material_index,
          identity.random};
}

struct CurvesInfoOut {
  float is_strand, thickness;
  float3 tangent_normal;
};

KERNEL_FN CurvesInfoOut curves_info(const NoInputs&, const ShadingPoint& point) {
  if (!point.on_curve()) return {};
  const CurvePoint curve = curve_at(point);
  const float3 across = point.incoming - curve.tangent * dot(curve.tangent, point.incoming);
  return {1, 2 * curve.radius, normalize_or(across, {})};
}

struct PointInfoOut {
  float3 position;
  float radius;
};

KERNEL_FN PointInfoOut point_info(const NoInputs&, const ShadingPoint& point) {
  if (!is_point(point.kind)) return {};
  const Vertex center = vertices_of(point).a;
  const Transform to_world = to_world_of(point);
  return {transform_point(to_world, center.position), center.radius * radius_scale(to_world)};
}

KERNEL_FN ValueOut hash_index(const ValueOut& in) {
  return {float(lookup3(WordArray<2>{{uint32_t(in.value), 0}})) * 0x1p-32f};
}

struct FresnelIn {
  float ior;
  float3 normal;
};

KERNEL_FN ValueOut fresnel(const FresnelIn& in, const ShadingPoint& point) {
  const float ior = max(in.ior, 1e-5f);
  return {dielectric_fresnel(dot(point.incoming, in.normal), point.backfacing ? 1 / ior : ior)};
}

struct LayerWeightIn {
  float blend;
  float3 normal;
};
struct LayerWeightOut {
  float fresnel, facing;
};

KERNEL_FN LayerWeightOut layer_weight(const LayerWeightIn& in, const ShadingPoint& point) {
  const float blend = clamp(in.blend, 0.0f, 1 - 1e-5f);
  const float exponent = blend < 0.5f ? 2 * blend : 0.5f / (1 - blend);
  const float cosine = max(fabsf(dot(point.incoming, in.normal)), 1e-30f);
  return {fresnel({1 / max(1 - in.blend, 1e-5f), in.normal}, point).value,
          1 - powf(cosine, exponent)};
}

}  // namespace kiln::kernel
