#pragma once

// Panoramic projections, between the frame's units and directions in camera space.

#include "kernel/data/settings.h"

namespace kiln::kernel {

KERNEL_FN float fisheye_angle(const Panorama& panorama, float radius) {
  switch (panorama.kind) {
    case PanoramaKind::MirrorBall: return radius <= 1 ? 2 * asinf(radius) : kLargest;
    case PanoramaKind::Equisolid: return radius <= 2 ? 2 * asinf(radius / 2) : kLargest;
    case PanoramaKind::Polynomial: {
      const float* k = panorama.polynomial;
      return k[0] + radius * (k[1] + radius * (k[2] + radius * (k[3] + radius * k[4])));
    }
    default: return radius;
  }
}

KERNEL_FN float fisheye_radius(const Panorama& panorama, float angle) {
  if (panorama.kind == PanoramaKind::MirrorBall) return sinf(angle / 2);
  if (panorama.kind == PanoramaKind::Equisolid) return 2 * sinf(angle / 2);
  if (panorama.kind != PanoramaKind::Polynomial) return angle;
  const float* k = panorama.polynomial;
  float radius = 0;
  KERNEL_NO_UNROLL
  for (int step = 0; step < 16; ++step) {  // Newton's method.
    const float slope = k[1] + radius * (2 * k[2] + radius * (3 * k[3] + radius * 4 * k[4]));
    radius += safe_divide(angle - fisheye_angle(panorama, radius), slope);
  }
  return radius;
}

// Zero outside a fisheye's image circle.
KERNEL_FN float3 panorama_direction(const Panorama& panorama, float2 at) {
  switch (panorama.kind) {
    case PanoramaKind::Equirectangular:
      return {sinf(at.x) * cosf(at.y), sinf(at.y), -cosf(at.x) * cosf(at.y)};
    case PanoramaKind::Cylindrical: return normalize({sinf(at.x), at.y, -cosf(at.x)});
    case PanoramaKind::CubemapFace: return normalize({tanf(at.x), tanf(at.y), -1});
    default: break;
  }
  const float radius = length({at.x, at.y, 0});
  const float angle = fisheye_angle(panorama, radius);
  if (fabsf(angle) > panorama.widest_angle) return {};
  const float2 sideways = at * safe_divide(sinf(angle), radius);
  return {sideways.x, sideways.y, -cosf(angle)};
}

KERNEL_OUTLINED float2 panorama_position(Panorama panorama, float3 seen) {
  const float longitude = atan2f(seen.x, -seen.z);
  const float level = length({seen.x, 0, seen.z});
  switch (panorama.kind) {
    case PanoramaKind::Equirectangular: return {longitude, atan2f(seen.y, level)};
    case PanoramaKind::Cylindrical: return {longitude, safe_divide(seen.y, level)};
    case PanoramaKind::CubemapFace: return {longitude, atan2f(seen.y, -seen.z)};
    default: break;
  }
  const float sideways = length({seen.x, seen.y, 0});
  return float2{seen.x, seen.y} *
         safe_divide(fisheye_radius(panorama, atan2f(sideways, -seen.z)), sideways);
}

// Where a point in camera space appears, in the units of Camera::corner.
KERNEL_FN float2 frame_position(const Camera& camera, float3 seen) {
  if (camera.panorama.kind != PanoramaKind::None) return panorama_position(camera.panorama, seen);
  if (camera.orthographic != 0) return {seen.x, seen.y};
  return {safe_divide(seen.x, -seen.z), safe_divide(seen.y, -seen.z)};
}

// Moves a ray to one eye. `up` is the pole.
KERNEL_FN void shift_to_eye(const SphericalStereo& stereo, float3 up, float3& origin,
                            float3& direction) {
  float offset = stereo.eye_offset;
  const float latitude = asinf(min(fabsf(dot(direction, up)), 1.0f));
  if (stereo.merge_to > 0 && latitude > min(stereo.merge_from, stereo.merge_to)) {
    const float merged = (latitude - stereo.merge_from) / (stereo.merge_to - stereo.merge_from);
    offset *= latitude < stereo.merge_to ? cosf(merged * (kPi / 2)) : 0.0f;
  }
  const float3 shift = normalize_or(cross(direction, up), {}) * offset;
  origin += shift;
  direction = normalize(direction - shift * stereo.inverse_convergence);
}

}  // namespace kiln::kernel
