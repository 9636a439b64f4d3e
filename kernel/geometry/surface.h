#pragma once

#include "kernel/base/packing.h"
#include "kernel/data/path.h"
#include "kernel/data/scene_view.h"

namespace kiln::kernel {

// A place where a program runs: on a triangle, on a lamp, or a direction of the world.
struct ShadingPoint {
  const SceneView& scene;
  float3 position;
  float3 normal;  // Both normals are on the side that the ray came from.
  float3 true_normal;
  float3 incoming;  // Back along the ray.
  float u, v;
  float ray_length;
  float footprint;    // The width of a pixel here.
  uint32_t triangle;  // kNone on a lamp and in the world.
  uint32_t instance;  // kNone in the world.
  uint32_t material;
  uint32_t path_flags;
  Bounces bounces;
  bool backfacing;
};

KERNEL_FN uint32_t material_in_slot(const SceneView& scene, const Instance::Surface& surface,
                                    uint32_t slot) {
  return load(&scene.slot_materials[surface.first_material + min(slot, surface.last_slot)]);
}

KERNEL_FN uint32_t material_of(const SceneView& scene, uint32_t triangle, uint32_t instance) {
  const uint32_t slot = load(&scene.bvh.triangles[triangle].slot_and_visibility) >> 8;
  return material_in_slot(scene, load(&scene.instances[instance].surface), slot);
}

KERNEL_FN uint32_t material_flags(const SceneView& scene, uint32_t material) {
  return load(&scene.materials[material].programs.flags);
}

KERNEL_FN float3 normal_to_world(const SceneView& scene, uint32_t instance, float3 normal) {
  if (instance == kNone) return normal;
  return normalize_or(transform_transposed(load(&scene.instances[instance].to_object), normal), {});
}

KERNEL_FN float3 normal_to_object(const SceneView& scene, uint32_t instance, float3 normal) {
  if (instance == kNone) return normal;
  return normalize_or(transform_transposed(load(&scene.instances[instance].to_world), normal), {});
}

KERNEL_FN float3 point_to_object(const SceneView& scene, uint32_t instance, float3 point) {
  if (instance == kNone) return point;
  return transform_point(load(&scene.instances[instance].to_object), point);
}

struct WorldTriangle {
  float3 corner;
  float3 edge_u, edge_v;
  float3 rounding;  // The size, on each axis, of the numbers that positions on it come from.
};

KERNEL_FN WorldTriangle world_triangle(const SceneView& scene, uint32_t index, uint32_t instance) {
  const Triangle stored = load(&scene.bvh.triangles[index]);
  const float3 edge_u = stored.b - stored.a;
  const float3 edge_v = stored.c - stored.a;
  const float3 size = max(abs(stored.a), max(abs(stored.b), abs(stored.c)));
  if (stored.instance != kNone) return {stored.a, edge_u, edge_v, size};
  const Transform m = load(&scene.instances[instance].to_world);
  const float3 moved_size = {dot(abs(m.x.axis), size), dot(abs(m.y.axis), size),
                             dot(abs(m.z.axis), size)};
  return {transform_point(m, stored.a), transform_direction(m, edge_u),
          transform_direction(m, edge_v), moved_size + abs(translation(m))};
}

KERNEL_FN float3 outward_normal(const SceneView& scene, uint32_t triangle, uint32_t instance) {
  const WorldTriangle shape = world_triangle(scene, triangle, instance);
  const bool mirrored = (load(&scene.instances[instance].surface.flags) & kMirrored) != 0;
  return normalize_or(cross(shape.edge_u, shape.edge_v), {}) * (mirrored ? -1.0f : 1.0f);
}

// Not normalised, and in the mesh's space.
KERNEL_FN float3 smooth_normal(const TriangleNormals& normals, float u, float v) {
  return interpolate(unpack_direction(normals.a), unpack_direction(normals.b),
                     unpack_direction(normals.c), u, v);
}

struct SurfaceHit {
  ShadingPoint point;
  float clearance;  // A ray that starts this far off the surface is beyond rounding errors.
  float inset;      // At most the distance to the nearest edge.
};

KERNEL_FN SurfaceHit surface_at(const SceneView& scene, const Hit& hit, uint32_t instance,
                                float3 direction, uint32_t path_flags, Bounces bounces,
                                float footprint) {
  const Instance::Surface surface = load(&scene.instances[instance].surface);
  const WorldTriangle triangle = world_triangle(scene, hit.triangle, instance);
  const float3 winding = normalize_or(cross(triangle.edge_u, triangle.edge_v), -direction);
  const float3 outward = (surface.flags & kMirrored) != 0 ? -winding : winding;

  float3 normal = outward;
  const TriangleNormals normals = load(&scene.normals[hit.triangle]);
  if (normals.smooth != 0) {
    const Transform to_object = load(&scene.instances[instance].to_object);
    const float3 local = smooth_normal(normals, hit.u, hit.v);
    normal = normalize_or(transform_transposed(to_object, local), outward);
  }

  const bool backfacing = dot(outward, direction) > 0;
  const float side = backfacing ? -1.0f : 1.0f;
  const float3 position = triangle.corner + (triangle.edge_u * hit.u + triangle.edge_v * hit.v);
  const uint32_t material = material_of(scene, hit.triangle, instance);
  const float least_height = length(cross(triangle.edge_u, triangle.edge_v)) /
                             sum(abs(triangle.edge_u) + abs(triangle.edge_v));
  const float inset = min(min(hit.u, hit.v), 1 - hit.u - hit.v) * least_height -
                      largest(triangle.rounding) * 0x1p-20f;
  return {{scene, position, normal * side, outward * side, -direction, hit.u, hit.v, hit.t,
           footprint, hit.triangle, instance, material, path_flags, bounces, backfacing},
          dot(abs(outward), triangle.rounding) * 0x1p-22f,
          inset};
}

// Where a ray in `direction` starts. It ignores its own triangle, so it is moved off the surface
// only when it might hit a neighbour. As in Cycles, faces that overlap exactly therefore shadow
// each other.
KERNEL_FN float3 leave_surface(const SurfaceHit& hit, float3 direction) {
  const float3 normal = hit.point.true_normal;
  const float cosine = dot(normal, direction);
  if (hit.inset * fabsf(cosine) > 4 * hit.clearance) return hit.point.position;
  return hit.point.position + normal * copysignf(hit.clearance, cosine);
}

// The barycentric u and v of a step in a triangle's plane.
KERNEL_FN float2 barycentric_step(float3 edge_u, float3 edge_v, float3 step) {
  const float3 normal = cross(edge_u, edge_v);
  const float scale = safe_divide(1, length_squared(normal));
  return {dot(cross(step, edge_v), normal) * scale, dot(cross(edge_u, step), normal) * scale};
}

}  // namespace kiln::kernel
