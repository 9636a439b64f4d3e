#pragma once

// Nodes that turn the normal.

#include "kernel/closure/closures.h"
#include "kernel/geometry/attribute.h"
#include "kernel/nodes/node.h"

namespace kiln::kernel {

// They are Cycles' axes: a bump finer than a pixel looks different along others.
KERNEL_FN Frame surface_axes(const ShadingPoint& point) {
  const float3 n = facing_normal(point);
  const float3 x = normalize_or(cross(splat(1), n), normalize(cross({-1, 1, 1}, n)));
  return {x, cross(n, x), n};
}

// Two steps along them, a pixel wide.
KERNEL_FN Frame footprint_axes(const ShadingPoint& point) {
  const Frame axes = surface_axes(point);
  return {axes.x * point.footprint, axes.y * point.footprint, axes.z};
}

struct BumpOffsetsIn {
  float filter_width;
};
struct BumpOffsetsOut {
  Offset x, y;
};

KERNEL_FN BumpOffsetsOut bump_offsets(const BumpOffsetsIn& in, const ShadingPoint& point) {
  const Frame axes = footprint_axes(point);
  const float3 x = axes.x * in.filter_width;
  const float3 y = axes.y * in.filter_width;
  if (point.on_curve()) {
    const float3 step = vertex_step(point);
    const float3 rate = step * safe_divide(1, length_squared(step));
    return {{x, dot(x, rate), 0}, {y, dot(y, rate), 0}};
  }
  if (!point.on_triangle()) return {{x, 0, 0}, {y, 0, 0}};
  const WorldTriangle triangle = world_triangle(point);
  // Cycles steps the other way through a back face's attributes, but not through space. A bump from
  // UVs is so a dent from behind, and one from the position is a bump from both sides.
  const float side = point.backfacing ? -1.0f : 1.0f;
  const float2 along_x = barycentric_step(triangle.edge_u, triangle.edge_v, x * side);
  const float2 along_y = barycentric_step(triangle.edge_u, triangle.edge_v, y * side);
  return {{x, along_x.x, along_x.y}, {y, along_y.x, along_y.y}};
}

struct BumpIn {
  float3 normal;
  float3 heights;  // Here, and at the two offsets.
  float strength, distance, filter_width;
  Switch invert;
};

// Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU", 2010.
KERNEL_FN VectorOut bump(const BumpIn& in, const ShadingPoint& point) {
  if (point.footprint == 0) return {in.normal};
  const Frame axes = surface_axes(point);
  const float3 gradient = cross(axes.y, in.normal) * (in.heights.y - in.heights.x) +
                          cross(in.normal, axes.x) * (in.heights.z - in.heights.x);
  const float area = dot(axes.z, in.normal);
  const float distance = (in.invert.on != 0) != (area < 0) ? -in.distance : in.distance;
  const float step = fabsf(area) * in.filter_width * point.footprint;
  const float3 bumped = normalize_or(in.normal * step - gradient * distance, in.normal);
  return {normalize_or(mix(in.normal, bumped, max(in.strength, 0.0f)), in.normal)};
}

struct HeightsIn {
  float3 normal, here, at_x, at_y;
};

KERNEL_FN VectorOut displacement_heights(const HeightsIn& in) {
  return {{dot(in.normal, in.here), dot(in.normal, in.at_x), dot(in.normal, in.at_y)}};
}

KERNEL_FN NoOutputs set_shading_normal(const VectorOut& in, const ShadingPoint&,
                                       Closures& closures) {
  closures.normal = in.vector;
  return {};
}

NODE_MENU(DisplacementSpace, OBJECT, WORLD);
struct DisplacementIn {
  float height, midlevel, scale;
  float3 normal;
  DisplacementSpace space;
};

KERNEL_FN VectorOut displacement(const DisplacementIn& in, const ShadingPoint& point) {
  float3 direction = in.normal;
  if (in.space == DisplacementSpace::OBJECT && point.instance != kNone) {
    direction = transform_direction(to_world_of(point), normal_to_object(point, direction));
  }
  return {direction * ((in.height - in.midlevel) * in.scale)};
}

NODE_MENU(NormalSpace, TANGENT, OBJECT, WORLD, BLENDER_OBJECT, BLENDER_WORLD);
NODE_MENU(NormalConvention, OPENGL, DIRECTX);
struct NormalMapIn {
  float3 color, normal;
  float strength;
  NormalSpace space;
  NormalConvention convention;
  AttributeRef tangents;
};

KERNEL_FN VectorOut normal_map(const NormalMapIn& in, const ShadingPoint& point) {
  const SceneView& scene = point.scene;
  const float side = point.backfacing ? -1.0f : 1.0f;
  float3 stored = in.color * 2 - splat(1);
  if (in.convention == NormalConvention::DIRECTX) stored.y = -stored.y;

  if (in.space == NormalSpace::TANGENT) {
    const AttributeValue tangent =
        read_attribute(scene, in.tangents.id, point.primitive, point.instance, point.u, point.v);
    if (tangent.components == 0) return {in.normal};
    const TriangleNormals normals = normals_of(point, point.primitive);
    float3 z = normals.smooth != 0 ? smooth_normal(normals, point.u, point.v)
                                   : normal_to_object(point, point.true_normal * side);
    if (scene.integrator.blender_version.has(Behaviour::NormalMapNormalizesBase))
      z = normalize_or(z, {});
    const Frame frame = {xyz(tangent.value), cross(z, xyz(tangent.value)) * tangent.value.w, z};
    const float3 local = frame.to_world({stored.x * in.strength, stored.y * in.strength,
                                         mix(1.0f, stored.z, saturate(in.strength))});
    return {normalize_or(normal_to_world(point, local) * side, in.normal)};
  }

  if (in.space >= NormalSpace::BLENDER_OBJECT) stored *= float3{1, -1, -1};
  const bool in_object = in.space == NormalSpace::OBJECT || in.space == NormalSpace::BLENDER_OBJECT;
  const float3 mapped = normalize_or(in_object ? normal_to_world(point, stored) : stored, {});
  return {normalize_or(mix(in.normal, mapped * side, max(in.strength, 0.0f)), in.normal)};
}

}  // namespace kiln::kernel
