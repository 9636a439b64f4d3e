#pragma once

// Makes a point to shade from a hit on a triangle.

#include "kernel/base/packing.h"
#include "kernel/data/path.h"
#include "kernel/geometry/primitive.h"

namespace kiln::kernel {

// A place where a program runs: on a primitive, on a lamp, or a direction of the world.
struct ShadingPoint {
  const SceneView& scene;
  float3 position = {};
  float3 normal = {};  // Both normals are on the side that the ray came from.
  float3 true_normal = {};
  float3 incoming = {};  // Back along the ray.
  float u = 0, v = 0;
  float ray_length = 0;
  float footprint = 0;         // The width of a pixel here.
  uint32_t primitive = kNone;  // kNone on a lamp, in a volume and in the world.
  uint32_t instance = kNone;   // kNone in the world.
  uint32_t material = 0;
  uint32_t path_flags = 0;
  Bounces bounces = {};
  bool backfacing = false;
  // Kernels for still triangles never set these, and so drop the code that asks for them.
  PrimitiveKind kind = PrimitiveKind::Triangle;
  bool moves = false;
  float time = 0.5f;
  bool in_volume = false;

  KERNEL_FN bool on_triangle() const {
    return primitive != kNone && kind == PrimitiveKind::Triangle;
  }
  KERNEL_FN bool on_curve() const { return is_curve(kind); }
};

KERNEL_FN uint32_t material_in_slot(const SceneView& scene, const Instance::Surface& surface,
                                    uint32_t slot) {
  return load(&scene.slot_materials[surface.first_material + min(slot, surface.last_slot)]);
}

KERNEL_FN uint32_t material_of(const SceneView& scene, const Intersection& met) {
  return material_in_slot(scene, load(&scene.instances[met.instance].surface), met.label.slot());
}

KERNEL_FN uint32_t material_of(const SceneView& scene, uint32_t primitive, uint32_t instance) {
  const Instance::Surface surface = load(&scene.instances[instance].surface);
  // Most objects have one material, which spares a read from a large array.
  const uint32_t slot = surface.last_slot == 0
                            ? 0
                            : load(&primitive_of(scene, instance, primitive)->corners.label).slot();
  return material_in_slot(scene, surface, slot);
}

KERNEL_FN uint32_t material_flags(const SceneView& scene, uint32_t material) {
  return load(&scene.materials[material].programs.flags);
}

KERNEL_FN Transform still_transform(const SceneView& scene, uint32_t instance, bool to_world) {
  return load(to_world ? &scene.instances[instance].to_world
                       : &scene.instances[instance].to_object);
}

KERNEL_OUTLINED Transform moved_transform(const SceneView* scene, uint32_t instance, float time,
                                          bool to_world) {
  const Motion motion = load(scene->geometry.motions + instance);
  if (motion.pose_count == 0) return still_transform(*scene, instance, to_world);
  const Transform moved =
      transform_at(scene->geometry.poses + motion.first_pose, motion.pose_count, time);
  return to_world ? moved : inverted(moved);
}

// From the point's object to the world at the point's time, or back. It must have an instance.
KERNEL_FN Transform transform_of(const ShadingPoint& point, bool to_world) {
  return point.moves ? moved_transform(&point.scene, point.instance, point.time, to_world)
                     : still_transform(point.scene, point.instance, to_world);
}

KERNEL_FN Transform to_world_of(const ShadingPoint& point) { return transform_of(point, true); }
KERNEL_FN Transform to_object_of(const ShadingPoint& point) { return transform_of(point, false); }

KERNEL_FN MotionSteps motion_steps(const ShadingPoint& point) {
  if (!point.moves) return {point.primitive, point.primitive, 0};
  return steps_around(load(point.scene.geometry.motions + point.instance), point.primitive,
                      point.time);
}

// Those of its primitive, at its time.
KERNEL_FN Vertices vertices_of(const ShadingPoint& point) {
  const bool is_triangle = point.kind == PrimitiveKind::Triangle;
  return point.moves
             ? vertices_at(&point.scene, point.instance, point.primitive, is_triangle, point.time)
             : vertices_of(point.scene, point.instance, point.primitive, is_triangle);
}

// `primitive` is the point's own, or one of its motion_steps().
KERNEL_FN TriangleNormals normals_of(const ShadingPoint& point, uint32_t primitive) {
  return load(&primitive_of(point.scene, point.instance, primitive)->normals);
}

KERNEL_FN bool is_merged(const ShadingPoint& point) {
  return (load(&point.scene.instances[point.instance].surface).flags & kMerged) != 0;
}

struct TriangleCorners {
  float3 a, b, c;
};

// In the space where rays meet them: the world's if the instance is merged, else the mesh's.
KERNEL_FN TriangleCorners traced_corners(const ShadingPoint& point) {
  const Vertices own = vertices_of(point);
  if (!is_merged(point)) return {own.a.position, own.b.position, own.c.position};
  const Transform to_world = still_transform(point.scene, point.instance, true);
  return {merged_position(to_world, own.a.position), merged_position(to_world, own.b.position),
          merged_position(to_world, own.c.position)};
}

KERNEL_FN float3 normal_to_world(const ShadingPoint& point, float3 normal) {
  if (point.instance == kNone) return normal;
  return normalize_or(transform_transposed(to_object_of(point), normal), {});
}

KERNEL_FN float3 normal_to_object(const ShadingPoint& point, float3 normal) {
  if (point.instance == kNone) return normal;
  return normalize_or(transform_transposed(to_world_of(point), normal), {});
}

struct WorldTriangle {
  float3 corner;
  float3 edge_u, edge_v;
  float3 rounding;  // The size, on each axis, of the numbers that positions on it come from.
};

// Requires point.on_triangle().
KERNEL_FN WorldTriangle world_triangle(const ShadingPoint& point) {
  const TriangleCorners stored = traced_corners(point);
  const float3 edge_u = stored.b - stored.a;
  const float3 edge_v = stored.c - stored.a;
  const float3 size = max(abs(stored.a), max(abs(stored.b), abs(stored.c)));
  if (is_merged(point)) return {stored.a, edge_u, edge_v, size};
  const Transform m = to_world_of(point);
  const float3 moved_size = {dot(abs(m.x.axis), size), dot(abs(m.y.axis), size),
                             dot(abs(m.z.axis), size)};
  return {transform_point(m, stored.a), transform_direction(m, edge_u),
          transform_direction(m, edge_v), moved_size + abs(translation(m))};
}

// Enough of a point for world_triangle().
KERNEL_FN ShadingPoint point_in_time(const SceneView& scene, uint32_t primitive, uint32_t instance,
                                     float time) {
  return {.scene = scene,
          .primitive = primitive,
          .instance = instance,
          .moves = scene.geometry.blurs != 0,
          .time = time};
}

KERNEL_FN float3 outward_normal(const ShadingPoint& point, const WorldTriangle& shape) {
  const bool mirrored =
      (load(&point.scene.instances[point.instance].surface.flags) & kMirrored) != 0;
  return normalize_or(cross(shape.edge_u, shape.edge_v), {}) * (mirrored ? -1.0f : 1.0f);
}

KERNEL_FN float3 outward_normal(const SceneView& scene, uint32_t primitive, uint32_t instance,
                                float time) {
  const ShadingPoint point = point_in_time(scene, primitive, instance, time);
  return outward_normal(point, world_triangle(point));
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

// What a hit says by itself. It still lacks its position and its normals.
KERNEL_FN ShadingPoint bare_point(const SceneView& scene, const Hit& hit, uint32_t instance,
                                  float3 direction, uint32_t path_flags, Bounces bounces,
                                  float footprint) {
  return {.scene = scene,
          .incoming = -direction,
          .u = hit.u,
          .v = hit.v,
          .ray_length = hit.t,
          .footprint = footprint,
          .primitive = hit.primitive,
          .instance = instance,
          .material = material_of(scene, hit.primitive, instance),
          .path_flags = path_flags,
          .bounces = bounces};
}

KERNEL_FN SurfaceHit triangle_surface(ShadingPoint point) {
  const SceneView& scene = point.scene;
  const float u = point.u, v = point.v;
  const uint32_t flags = load(&scene.instances[point.instance].surface).flags;
  const WorldTriangle triangle = world_triangle(point);
  const float3 winding = normalize_or(cross(triangle.edge_u, triangle.edge_v), point.incoming);
  const float3 outward = (flags & kMirrored) != 0 ? -winding : winding;

  float3 normal = outward;
  const MotionSteps steps = motion_steps(point);
  const TriangleNormals normals = normals_of(point, steps.from);
  if (normals.smooth != 0) {
    float3 local = smooth_normal(normals, u, v);
    if (steps.to != steps.from)
      local = mix(local, smooth_normal(normals_of(point, steps.to), u, v), steps.share);
    normal = normalize_or(transform_transposed(to_object_of(point), local), outward);
  }

  point.backfacing = dot(outward, point.incoming) < 0;
  const float side = point.backfacing ? -1.0f : 1.0f;
  point.position = triangle.corner + (triangle.edge_u * u + triangle.edge_v * v);
  point.normal = normal * side;
  point.true_normal = outward * side;
  const float least_height = length(cross(triangle.edge_u, triangle.edge_v)) /
                             sum(abs(triangle.edge_u) + abs(triangle.edge_v));
  const float inset =
      min(min(u, v), 1 - u - v) * least_height - largest(triangle.rounding) * 0x1p-20f;
  // A plane through the origin has no rounding, but a ray from an edge must still clear it.
  const float clearance =
      dot(abs(outward), triangle.rounding) * 0x1p-22f + largest(triangle.rounding) * 0x1p-40f;
  return {point, clearance, inset};
}

// For a triangle that stands still; any_surface_at() takes every hit.
KERNEL_FN SurfaceHit surface_at(const SceneView& scene, const Hit& hit, uint32_t instance,
                                float3 direction, uint32_t path_flags, Bounces bounces,
                                float footprint) {
  return triangle_surface(
      bare_point(scene, hit, instance, direction, path_flags, bounces, footprint));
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
