#pragma once

#include "kernel/base/transform.h"

namespace kiln::kernel {

// A transform taken apart, so that a turn keeps its shape when it is interpolated. It stretches by
// an upper triangular matrix, then rotates, then moves.
struct alignas(16) Pose {
  float4 rotation;  // A unit quaternion, on the same side as the previous pose's.
  float3 position;
  float3 scale;
  float3 shear;  // Y into X, Z into X, Z into Y.
};

// How one instance moves. Its steps are evenly spread over the shutter's time.
struct alignas(16) Motion {
  uint32_t first_pose;
  uint32_t pose_count;   // 0: its transform stays.
  uint32_t stride;       // Step s of its primitive i has the number i + (s + 1) * stride.
  uint32_t shape_count;  // 0: its shape stays.
};

constexpr uint32_t kShutterTableSize = 256;

// The camera in time.
// The camera at the start of the motion, or in a viewport that of the picture before.
struct EarlierView {
  Transform to_camera;
  float2 corner, pixel_size;
  float times_to_a_frame;
};

struct Shutter {
  const float* times;  // The shutter curve's inverse CDF, kShutterTableSize + 1 values.
  const Pose* poses;
  uint32_t pose_count;
  uint32_t gives_vectors;  // The motion spans two frames, and blurs nothing.
  float rolling;
  float2 zoom;  // The frame's relative size at the start and at the end.
  Transform to_camera_at_start, to_camera_at_end;
  EarlierView earlier;
};

// A time, as the step before it and the share of the way to the next.
struct StepAndShare {
  uint32_t step;
  float share;
};

KERNEL_FN StepAndShare between_steps(uint32_t count, float time) {
  const float place = time * float(count - 1);
  const uint32_t step = min(uint32_t(place), count - 2);
  return {step, place - float(step)};
}

KERNEL_FN float dot(float4 a, float4 b) { return dot(xyz(a), xyz(b)) + a.w * b.w; }

// Shoemake, "Animating Rotation with Quaternion Curves", 1985.
KERNEL_FN float4 turn_between(float4 from, float4 to, float share) {
  const float angle = max(safe_acos(dot(from, to)), 0.01f);
  const float4 blend = from * sinf(angle * (1 - share)) + to * sinf(angle * share);
  return blend * inverse_sqrt(dot(blend, blend));
}

KERNEL_FN Transform transform_at(const Pose* poses, uint32_t count, float time) {
  const auto [step, share] = between_steps(count, time);
  const Pose from = load(poses + step), to = load(poses + step + 1);
  const float4 q = turn_between(from.rotation, to.rotation, share);
  const float3 scale = mix(from.scale, to.scale, share), shear = mix(from.shear, to.shear, share);
  const float3 position = mix(from.position, to.position, share);
  const auto row = [&](float3 turn, float offset) {
    return Transform::Row{{turn.x * scale.x, turn.x * shear.x + turn.y * scale.y,
                           turn.x * shear.y + turn.y * shear.z + turn.z * scale.z},
                          offset};
  };
  const float3 v = xyz(q) * 2;
  return {
      row({1 - v.y * q.y - v.z * q.z, v.x * q.y - v.z * q.w, v.x * q.z + v.y * q.w}, position.x),
      row({v.x * q.y + v.z * q.w, 1 - v.x * q.x - v.z * q.z, v.y * q.z - v.x * q.w}, position.y),
      row({v.x * q.z - v.y * q.w, v.y * q.z + v.x * q.w, 1 - v.x * q.x - v.y * q.y}, position.z)};
}

// All zeros for a transform that flattens space.
KERNEL_FN Transform inverted(const Transform& m) {
  const float3 x = cross(m.y.axis, m.z.axis), y = cross(m.z.axis, m.x.axis),
               z = cross(m.x.axis, m.y.axis);
  const float scale = safe_divide(1, dot(m.x.axis, x));
  const auto row = [&](float3 cofactors) {
    return Transform::Row{cofactors * scale, -dot(cofactors * scale, translation(m))};
  };
  return {row({x.x, y.x, z.x}), row({x.y, y.y, z.y}), row({x.z, y.z, z.z})};
}

}  // namespace kiln::kernel
