#pragma once

// Points on curves and on spheres.

#include "kernel/geometry/splat.h"
#include "kernel/geometry/surface.h"

namespace kiln::kernel {

KERNEL_FN SegmentOfCurve segment_of(const SceneView& scene, uint32_t instance, uint32_t primitive) {
  return bit_cast<SegmentOfCurve>(load(&primitive_of(scene, instance, primitive)->normals));
}

KERNEL_FN SegmentOfCurve segment_of(const ShadingPoint& point) {
  return segment_of(point.scene, point.instance, point.primitive);
}

// From how far along a segment, to how far between the curve's two vertices.
KERNEL_FN float between_vertices(const SegmentOfCurve& place, PrimitiveKind kind, float along) {
  return (float(place.index) + (kind == PrimitiveKind::Joint ? 0.0f : saturate(along))) /
         float(place.count);
}

// In the object's space, and not normalised.
KERNEL_FN float3 local_tangent(const ShadingPoint& point, float along) {
  const auto tangent_in = [&](uint32_t primitive) {
    const SegmentOfCurve place = segment_of(point.scene, point.instance, primitive);
    return mix(unpack_direction(place.tangent_a), unpack_direction(place.tangent_b), along);
  };
  const MotionSteps steps = motion_steps(point);
  const float3 tangent = tangent_in(steps.from);
  return steps.to == steps.from ? tangent : mix(tangent, tangent_in(steps.to), steps.share);
}

// What Cycles takes for the length in the world of a radius of 1.
KERNEL_FN float radius_scale(const Transform& to_world) {
  return length(transform_direction(to_world, splat(0.57735027f)));
}

struct CurvePoint {
  float3 tangent;  // From the root to the tip.
  float radius;
  float
      offset;  // Of the ray from the axis: from -1 to 1, along the incoming ray cross the tangent.
};

// Requires point.on_curve().
KERNEL_FN CurvePoint curve_at(const ShadingPoint& point) {
  const SegmentOfCurve place = segment_of(point);
  const float along = point.u * float(place.count) - float(place.index);
  const Transform to_world = to_world_of(point);
  const float3 tangent =
      normalize_or(transform_direction(to_world, local_tangent(point, along)), {0, 0, 1});
  const Vertices ends = vertices_of(point);
  const float offset = dot(point.normal, normalize_or(cross(point.incoming, tangent), {}));
  return {tangent, mix(ends.a.radius, ends.b.radius, along) * radius_scale(to_world),
          clamp(offset, -1.0f, 1.0f)};
}

// The step in the world from one of the curve's vertices to the next, were it straight.
KERNEL_FN float3 vertex_step(const ShadingPoint& point) {
  const Vertices ends = vertices_of(point);
  return transform_direction(to_world_of(point), ends.b.position - ends.a.position) *
         float(segment_of(point).count);
}

// Rays ignore the point or the curve that they leave, so they need no clearance.
KERNEL_FN SurfaceHit segment_surface(ShadingPoint point) {
  const Vertices ends = vertices_of(point);
  const Transform to_object = to_object_of(point);
  const float along = point.u, across = point.v;
  float3 position = mix(ends.a.position, ends.b.position, along);
  const float radius = mix(ends.a.radius, ends.b.radius, along);
  float3 normal;
  if (is_sphere(point.kind)) {
    normal = {sinf(across) * cosf(along), sinf(across) * sinf(along), cosf(across)};
    position += normal * radius;
  } else if (point.kind == PrimitiveKind::Splat) {
    const SplatPoint on =
        point_on_splat(primitive_of(point.scene, point.instance, point.primitive),
                       normalize(transform_direction(to_object, -point.incoming)), along, across);
    position = ends.a.position + on.position;
    normal = on.normal;
  } else if (point.kind == PrimitiveKind::Ribbon) {
    const float3 tangent = normalize_or(local_tangent(point, along), {0, 0, 1});
    const float3 side =
        normalize_or(cross(tangent, transform_direction(to_object, point.incoming)), {});
    position += side * (across * radius);
    normal = side * across + cross(side, tangent) * sine_from_cosine(across);
  } else {
    const float3 axis = ends.b.position - ends.a.position;
    const float3 out = frame_around(normalize(axis)).to_world({cosf(across), sinf(across), 0});
    const float3 tangent = normalize_or(local_tangent(point, along), {});
    position += out * radius;
    const bool leans = segment_of(point).leans != 0;
    const float taper = leans ? (ends.b.radius - ends.a.radius) / length(axis) : 0.0f;
    normal = out - tangent * (dot(out, tangent) + taper);
  }
  const Transform to_world = to_world_of(point);
  point.position = transform_point(to_world, position);
  // As in Cycles, a point's normal leads away from its centre, however unevenly it is scaled.
  normal =
      normalize_or(point.kind == PrimitiveKind::Sphere ? transform_direction(to_world, normal)
                                                       : transform_transposed(to_object, normal),
                   point.incoming);
  const bool may_face_away = point.kind == PrimitiveKind::OpenTube || is_point(point.kind);
  point.backfacing = may_face_away && dot(normal, point.incoming) < 0;
  point.normal = point.true_normal = point.backfacing ? -normal : normal;
  point.u = point.on_curve() ? between_vertices(segment_of(point), point.kind, along) : 0.0f;
  point.v = point.kind == PrimitiveKind::Ribbon ? across : 0.0f;
  return {point, 0, 0};
}

template <Shapes kShapes = Shapes::Moving>
KERNEL_FN SurfaceHit any_surface_at(const SceneView& scene, const Hit& hit, uint32_t instance,
                                    float3 direction, uint32_t path_flags, Bounces bounces,
                                    float footprint, float time) {
  ShadingPoint point = bare_point(scene, hit, instance, direction, path_flags, bounces, footprint);
  if constexpr (kShapes != Shapes::Triangles) {
    point.kind = load(&primitive_of(scene, instance, hit.primitive)->corners.label).kind();
    point.moves = scene.geometry.blurs != 0;
    point.time = time;
  }
  return point.kind == PrimitiveKind::Triangle ? triangle_surface(point) : segment_surface(point);
}

}  // namespace kiln::kernel
