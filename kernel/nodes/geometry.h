#pragma once

// The Geometry, Texture Coordinate and Tangent nodes: one operation for each output.

#include "kernel/camera/panorama.h"
#include "kernel/camera/shader_axes.h"
#include "kernel/geometry/attribute.h"
#include "kernel/geometry/voxels.h"
#include "kernel/nodes/node.h"

namespace kiln::kernel {

struct OffsetIn {
  Offset offset;
};

KERNEL_FN VectorOut point_position(const OffsetIn& in, const ShadingPoint& point) {
  return {point.position + in.offset.position};
}
KERNEL_FN VectorOut point_normal(const NoInputs&, const ShadingPoint& point) {
  return {point.normal};
}
// A ribbon is only shaded round.
KERNEL_FN float3 facing_normal(const ShadingPoint& point) {
  return point.kind == PrimitiveKind::Ribbon ? point.incoming : point.true_normal;
}

KERNEL_FN VectorOut point_true_normal(const NoInputs&, const ShadingPoint& point) {
  return {facing_normal(point)};
}
KERNEL_FN VectorOut point_incoming(const NoInputs&, const ShadingPoint& point) {
  return {point.incoming};
}
KERNEL_FN VectorOut point_parametric(const OffsetIn& in, const ShadingPoint& point) {
  const float u = point.u + in.offset.u;
  return {{1 - u - point.v - in.offset.v, u, 0}};
}
KERNEL_FN ValueOut point_backfacing(const NoInputs&, const ShadingPoint& point) {
  return {point.backfacing ? 1.0f : 0.0f};
}

KERNEL_FN bool is_on_lamp(const ShadingPoint& point) {
  return point.primitive == kNone && point.instance != kNone && !point.in_volume;
}

KERNEL_FN float3 object_coordinates(const ShadingPoint& point, float3 position) {
  if (is_on_lamp(point) &&
      !point.scene.integrator.blender_version.has(Behaviour::LampObjectCoordinates))
    return position;
  return point.instance == kNone ? position : transform_point(to_object_of(point), position);
}

struct AttributeIn {
  Offset offset;
  AttributeRef attribute;
  float missing_alpha = 0;
};
struct AttributeOut {
  float3 vector;
  float value;
  float alpha;
};

KERNEL_FN AttributeValue read_voxels(const AttributeIn& in, const ShadingPoint& point,
                                     bool picks_one = false) {
  const SceneView& scene = point.scene;
  if (!point.in_volume || point.instance == kNone) return {};
  const uint32_t mesh = load(&scene.instances[point.instance].identity.mesh);
  const Attribute grid = load(&scene.attributes[mesh * scene.attribute_count + in.attribute.id]);
  if (grid.values == nullptr || (grid.domain != Domain::Voxel && grid.domain != Domain::Whole))
    return {};
  if (grid.domain == Domain::Whole) return {attribute_element(grid, 0), grid.components};
  const float3 position = object_coordinates(point, point.position + in.offset.position);
  const bool is_cubic = (material_flags(scene, point.material) & kCubicVoxels) != 0;
  const float4 value = picks_one  ? random_voxel(grid.values, grid.components, position, is_cubic)
                       : is_cubic ? tricubic_voxels(grid.values, grid.components, position)
                                  : sample_voxels(grid.values, grid.components, position);
  const bool has_alpha = grid.components == 4 && value.w > 1e-6f;
  return {has_alpha ? with_w(xyz(value) / value.w, value.w) : value, grid.components};
}

struct GridFactorIn {
  AttributeRef grid;
  float3 value;
  enum class PicksOneVoxel : uint32_t { Never, InSteps, Always } picks_one;
};

// The Principled Volume's inputs, times their grids where the object has them.
KERNEL_FN VectorOut times_grid(const GridFactorIn& in, const ShadingPoint& point) {
  using Picks = GridFactorIn::PicksOneVoxel;
  const bool picks_one =
      in.picks_one == Picks::Always ||
      (in.picks_one == Picks::InSteps && point.scene.integrator.volume_steps != 0);
  const AttributeValue found = read_voxels({{}, in.grid}, point, picks_one);
  return {found.components == 0 ? in.value : in.value * xyz(found.value)};
}

KERNEL_FN AttributeOut point_attribute(const AttributeIn& in, const ShadingPoint& point) {
  const SceneView& scene = point.scene;
  const float u = point.u + in.offset.u;
  const float v = point.v + in.offset.v;
  const AttributeValue found =
      point.in_volume
          ? read_voxels(in, point)
          : read_attribute(scene, in.attribute.id, point.primitive, point.instance, u, v);
  float3 vector = xyz(found.value);
  const bool is_generated =
      in.attribute.id == kGenerated || (in.attribute.id == kGeneratedByName && !point.in_volume);
  if (found.components == 0 && is_generated) {
    const float side = point.backfacing ? -1.0f : 1.0f;  // See bump_offsets().
    vector = object_coordinates(point, point.position + in.offset.position * side);
    if (point.instance != kNone && !is_on_lamp(point)) {
      const Mesh& mesh = scene.meshes[load(&scene.instances[point.instance].identity.mesh)];
      vector = vector * load(&mesh.generated_scale) + load(&mesh.generated_offset);
    }
  }
  if (is_on_lamp(point) && in.attribute.id == kDefaultUv) vector = {1 - u - v, u, 0};
  const bool exact = found.components == 1 &&
                     !scene.integrator.blender_version.has(Behaviour::ScalarAttributeIsAveraged);
  return {vector, exact || found.components == 2 ? vector.x : average(vector),
          found.components == 0 ? in.missing_alpha : found.value.w};
}

struct PropertyIn {
  AttributeRef attribute;
};

KERNEL_FN AttributeOut point_property(const PropertyIn& in, const ShadingPoint& point) {
  const float4 found = read_property(point.scene, in.attribute.id, point.instance);
  return {xyz(found), average(xyz(found)), found.w};
}

// For properties that are single numbers, which an average would round.
KERNEL_FN ValueOut point_number(const PropertyIn& in, const ShadingPoint& point) {
  return {read_property(point.scene, in.attribute.id, point.instance).x};
}

KERNEL_FN VectorOut object_position(const VectorOut& in, const ShadingPoint& point) {
  return {object_coordinates(point, in.vector)};
}

struct ObjectNormalIn {
  float3 vector;
  Offset offset;
};

KERNEL_FN VectorOut object_normal(const ObjectNormalIn& in, const ShadingPoint& point) {
  const float3 normal = normal_to_object(point, in.vector);
  const bool is_offset = in.offset.u != 0 || in.offset.v != 0;
  if (!is_offset || !point.on_triangle() ||
      !point.scene.integrator.blender_version.has(Behaviour::BumpSeesNormalTurn))
    return {normal};
  const TriangleNormals normals = normals_of(point, point.primitive);
  if (normals.smooth == 0) return {normal};
  const float3 turn =
      normalize_or(smooth_normal(normals, point.u + in.offset.u, point.v + in.offset.v), {}) -
      normalize_or(smooth_normal(normals, point.u, point.v), {});
  return {point.backfacing ? normal - turn : normal + turn};
}

// The world is seen from the camera, whatever ray reaches it.
KERNEL_FN float3 to_camera_space(const ShadingPoint& point, float3 position) {
  const Transform& to_camera = point.scene.camera.to_camera;
  return point.instance == kNone ? transform_direction(to_camera, position)
                                 : transform_point(to_camera, position);
}

KERNEL_FN VectorOut camera_position(const VectorOut& in, const ShadingPoint& point) {
  return {to_shader_axes(point.scene.camera, to_camera_space(point, in.vector))};
}

KERNEL_FN VectorOut window_position(const VectorOut& in, const ShadingPoint& point) {
  const Camera& camera = point.scene.camera;
  float2 seen = frame_position(camera, to_camera_space(point, in.vector));
  if (camera.orthographic != 0 && point.instance == kNone && (point.path_flags & kCameraRay) != 0)
    seen = {point.u, point.v};
  const float2 share = {(seen.x - camera.corner.x) / camera.frame_size.x,
                        (seen.y - camera.corner.y) / camera.frame_size.y};
  return {{camera.window_corner.x + share.x * camera.window_size.x,
           camera.window_corner.y + share.y * camera.window_size.y, 0}};
}

KERNEL_FN VectorOut reflection_direction(const VectorOut& in, const ShadingPoint& point) {
  return {point.instance == kNone ? point.incoming : reflect(point.incoming, in.vector)};
}

NODE_MENU(TangentAxis, X, Y, Z);
struct RadialTangentIn {
  float3 generated, normal;
  TangentAxis axis;
};

KERNEL_FN float3 surface_tangent(const ShadingPoint& point, float3 local, float3 normal) {
  const float3 tangent = normal_to_world(point, local);
  return cross(normal, normalize_or(cross(tangent, normal), {}));
}

KERNEL_FN VectorOut radial_tangent(const RadialTangentIn& in, const ShadingPoint& point) {
  if (point.on_curve() && in.axis == TangentAxis::Z) return {curve_at(point).tangent};
  const float3 at = in.generated - splat(0.5f);
  float3 around = {-at.y, at.x, 0};
  if (in.axis == TangentAxis::X) around = {0, -at.z, at.y};
  if (in.axis == TangentAxis::Y) around = {-at.z, 0, at.x};
  return {surface_tangent(point, around, in.normal)};
}

struct UvTangentIn {
  float3 normal, tangent;
};

KERNEL_FN VectorOut uv_tangent(const UvTangentIn& in, const ShadingPoint& point) {
  return {surface_tangent(point, in.tangent, in.normal)};
}

}  // namespace kiln::kernel
