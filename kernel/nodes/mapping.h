#pragma once

// The Mapping and Vector Rotate nodes.

#include "kernel/nodes/node.h"

namespace kiln::kernel {

// The axes turned around X, then Y, then Z.
KERNEL_FN Frame euler_frame(float3 angles) {
  const float3 c = {cosf(angles.x), cosf(angles.y), cosf(angles.z)};
  const float3 s = {sinf(angles.x), sinf(angles.y), sinf(angles.z)};
  const float3 side = {-s.z, c.z, 0};
  const float3 up = {s.y * c.z, s.y * s.z, c.y};
  return {{c.y * c.z, c.y * s.z, -s.y}, side * c.x + up * s.x, up * c.x - side * s.x};
}

NODE_MENU(MappingType, POINT, TEXTURE, VECTOR, NORMAL);

struct MappingIn {
  float3 vector, location, rotation, scale;
  MappingType type;
};

KERNEL_FN VectorOut mapping(const MappingIn& in) {
  const Frame frame = euler_frame(in.rotation);
  switch (in.type) {
    case MappingType::POINT: return {frame.to_world(in.vector * in.scale) + in.location};
    case MappingType::TEXTURE:
      return {safe_divide(frame.to_local(in.vector - in.location), in.scale)};
    case MappingType::VECTOR: return {frame.to_world(in.vector * in.scale)};
    default: return {normalize_or(frame.to_world(safe_divide(in.vector, in.scale)), {})};
  }
}

NODE_MENU(RotationType, AXIS_ANGLE, X_AXIS, Y_AXIS, Z_AXIS, EULER_XYZ);

struct VectorRotateIn {
  float3 vector, center, axis;
  float angle;
  float3 rotation;
  RotationType type;
  Switch invert;
};

KERNEL_FN VectorOut vector_rotate(const VectorRotateIn& in) {
  const float3 arm = in.vector - in.center;
  const bool invert = in.invert.on != 0;
  if (in.type == RotationType::EULER_XYZ) {
    const Frame frame = euler_frame(in.rotation);
    return {in.center + (invert ? frame.to_local(arm) : frame.to_world(arm))};
  }
  const float3 axis =
      in.type == RotationType::AXIS_ANGLE
          ? normalize_or(in.axis, {})
          : float3{float(in.type == RotationType::X_AXIS), float(in.type == RotationType::Y_AXIS),
                   float(in.type == RotationType::Z_AXIS)};
  if (is_zero(axis)) return {in.vector};
  return {in.center + rotate_around(arm, axis, invert ? -in.angle : in.angle)};
}

}  // namespace kiln::kernel
