#include "engine/geometry/poses.h"

#include <algorithm>

namespace kiln::geometry {
namespace {

using kernel::float3;
using kernel::float4;

// Each candidate is the quaternion times one of its components; the largest is the most precise.
float4 quaternion_of(const kernel::Frame& axes) {
  const auto& [x, y, z] = axes;
  const std::array<float4, 4> candidates = {
      {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
       {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
       {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
       {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
  const float4 best = std::ranges::max(candidates, {}, [](float4 q) { return dot(q, q); });
  return best * kernel::inverse_sqrt(dot(best, best));
}

// By Gram-Schmidt. A mirror goes into the signs of all three scales, as in Cycles.
kernel::Pose pose_of(const scene::Matrix& m) {
  const float3 x = {m[0], m[4], m[8]}, y = {m[1], m[5], m[9]}, z = {m[2], m[6], m[10]};
  const float sign = dot(cross(x, y), z) < 0 ? -1.0f : 1.0f;
  kernel::Frame axes;
  axes.x = normalize_or(x * sign, normalize_or(cross(y, z), {1, 0, 0}));
  axes.y = normalize_or((y - axes.x * dot(axes.x, y)) * sign,
                        normalize_or(cross(z, axes.x), frame_around(axes.x).x));
  axes.z = cross(axes.x, axes.y);
  return {quaternion_of(axes),
          {m[3], m[7], m[11]},
          {dot(axes.x, x), dot(axes.y, y), dot(axes.z, z)},
          {dot(axes.x, y), dot(axes.x, z), dot(axes.y, z)}};
}

}  // namespace

void take_apart(std::span<const scene::Matrix> steps, std::span<kernel::Pose> poses) {
  std::ranges::transform(steps, poses.begin(), pose_of);
  const auto sized =
      std::ranges::find_if(poses, [](const kernel::Pose& pose) { return !is_zero(pose.scale); });
  float4 last = (sized == poses.end() ? poses.front() : *sized).rotation;
  for (kernel::Pose& pose : poses) {
    // What has shrunk to nothing has no rotation of its own.
    if (!is_zero(pose.scale)) last = pose.rotation * (dot(pose.rotation, last) < 0 ? -1.0f : 1.0f);
    pose.rotation = last;
  }
}

}  // namespace kiln::geometry
