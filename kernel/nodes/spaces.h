#pragma once

// Nodes that carry vectors between the spaces of the world, the object and the camera.

#include "kernel/nodes/geometry.h"

namespace kiln::kernel {

NODE_MENU(VectorKind, VECTOR, POINT, NORMAL);
NODE_MENU(Space, WORLD, OBJECT, CAMERA);

struct VectorTransformIn {
  float3 vector;
  VectorKind kind;
  Space from, to;
};

// The world itself has no object space.
KERNEL_FN VectorOut vector_transform(const VectorTransformIn& in, const ShadingPoint& point) {
  float3 vector = in.vector;
  KERNEL_NO_UNROLL
  for (int leg = 0; leg < 2 && in.from != in.to; ++leg) {
    const Space space = leg == 0 ? in.from : in.to;
    if (space == Space::WORLD || (space == Space::OBJECT && point.instance == kNone)) continue;
    const bool to_world = (leg == 0) != (in.kind == VectorKind::NORMAL);
    const Camera& camera = point.scene.camera;
    Transform matrix = to_world ? camera.to_world : camera.to_camera;
    if (space == Space::OBJECT) matrix = transform_of(point, to_world);
    if (space == Space::CAMERA && leg == 0) vector = from_shader_axes(camera, vector);
    vector = in.kind == VectorKind::NORMAL  ? normalize_or(transform_transposed(matrix, vector), {})
             : in.kind == VectorKind::POINT ? transform_point(matrix, vector)
                                            : transform_direction(matrix, vector);
    if (space == Space::CAMERA && leg == 1) vector = to_shader_axes(camera, vector);
  }
  return {vector};
}

NODE_MENU(VectorDisplacementSpace, TANGENT, OBJECT, WORLD);

struct VectorDisplacementIn {
  float3 vector, normal;
  float midlevel, scale;
  VectorDisplacementSpace space;
  AttributeRef tangents;
};

// In tangent space, Y is along the normal.
KERNEL_FN VectorOut vector_displacement(const VectorDisplacementIn& in, const ShadingPoint& point) {
  const SceneView& scene = point.scene;
  float3 way = (in.vector - splat(in.midlevel)) * in.scale;
  if (in.space == VectorDisplacementSpace::WORLD || point.instance == kNone) return {way};
  if (in.space == VectorDisplacementSpace::TANGENT) {
    const float4 tangent =
        read_attribute(scene, in.tangents.id, point.primitive, point.instance, point.u, point.v)
            .value;
    const float3 normal = normal_to_object(point, in.normal);
    const float3 side = normalize_or(cross(normal, xyz(tangent)), {}) * tangent.w;
    way = Frame{xyz(tangent), normal, side}.to_world(way);
  }
  return {transform_direction(to_world_of(point), way)};
}

struct CameraDataOut {
  float3 direction;
  float depth, distance;
};

KERNEL_FN CameraDataOut camera_data(const NoInputs&, const ShadingPoint& point) {
  const Camera& camera = point.scene.camera;
  const float3 seen = to_shader_axes(camera, transform_point(camera.to_camera, point.position));
  return {normalize_or(seen, {}), seen.z, length(seen)};
}

}  // namespace kiln::kernel
