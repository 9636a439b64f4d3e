#pragma once

#include "kernel/camera/panorama.h"
#include "kernel/data/path.h"
#include "kernel/data/settings.h"
#include "kernel/sampling/shapes.h"

namespace kiln::kernel {

// From the pixel's centre, distributed as the pixel filter, so that every sample weighs the same.
KERNEL_FN float filter_offset(const Camera& camera, float random) {
  const float position = random * kFilterTableSize;
  const float* entry = camera.filter_offsets + uint32_t(position);
  return mix(load(entry), load(entry + 1), fract(position));
}

struct CameraRay {
  RayStart start;
  RayEnd end;
  float width, spread;  // Of the pixel's footprint.
};

KERNEL_FN float2 point_on_lens(const Camera& camera, float2 random) {
  const float2 lens = camera.blades >= 3
                          ? sample_polygon(camera.blades, camera.blade_rotation, random)
                          : sample_disc(random);
  return float2{lens.x * camera.inverse_ratio, lens.y} * camera.aperture_radius;
}

// Outside a fisheye's image circle, the ray has no length.
KERNEL_FN CameraRay panorama_ray(const Camera& camera, float2 at, float2 random) {
  const float3 central = panorama_direction(camera.panorama, at);
  if (is_zero(central)) return {{{}, 0}, {{0, 0, 1}, 0}, 0, 0};
  float spread = 0;
  KERNEL_NO_UNROLL
  for (int axis = 0; axis < 2; ++axis) {
    const float2 step = axis == 0 ? float2{camera.pixel_size.x, 0} : float2{0, camera.pixel_size.y};
    spread += length(panorama_direction(camera.panorama, at + step) - central) / 2;
  }

  // As in Cycles, the lens turns about the camera's axis, and a mirror ball about its X axis.
  const bool ball = camera.panorama.kind == PanoramaKind::MirrorBall;
  float3 origin = {};
  float3 direction = central;
  if (camera.aperture_radius > 0) {
    const float2 lens = point_on_lens(camera, random);
    origin = frame_along(central, ball ? float3{1, 0, 0} : float3{0, 0, -1})
                 .to_world({lens.x, ball ? -lens.y : lens.y, 0});
    direction = normalize(central * camera.focus_distance - origin);
  }
  if (camera.stereo.eye_offset != 0) shift_to_eye(camera.stereo, {0, 1, 0}, origin, direction);
  return {{transform_point(camera.to_world, origin + direction * camera.clip_start), 0},
          {transform_direction(camera.to_world, direction), camera.clip_end - camera.clip_start},
          camera.clip_start * spread,
          spread};
}

KERNEL_FN CameraRay camera_ray(const Camera& camera, uint32_t x, uint32_t y, uint32_t sample,
                               float4 random) {
  const float2 offset = camera.jitter != nullptr ? camera.jitter[sample % kJitterTableSize]
                                                 : float2{filter_offset(camera, random.x),
                                                          filter_offset(camera, random.y)};
  const float2 at = {camera.corner.x + camera.pixel_size.x * (float(x) + 0.5f + offset.x),
                     camera.corner.y + camera.pixel_size.y * (float(y) + 0.5f + offset.y)};
  if (camera.panorama.kind != PanoramaKind::None)
    return panorama_ray(camera, at, {random.z, random.w});
  const bool parallel = camera.orthographic != 0;
  float3 origin = parallel ? float3{at.x, at.y, 0} : float3{};
  float3 direction = parallel ? float3{0, 0, -1} : float3{at.x, at.y, -1};
  const float3 central = normalize(direction);

  if (camera.aperture_radius > 0) {
    const float2 lens = point_on_lens(camera, {random.z, random.w});
    const float3 shift = {lens.x, lens.y, 0};
    origin += shift;
    direction = direction * camera.focus_distance - shift;
  }
  direction = normalize(direction);
  if (camera.stereo.eye_offset != 0 && !parallel)  // Here the pole is the world's.
    shift_to_eye(camera.stereo, camera.to_world.z.axis, origin, direction);

  // Clipping planes are at a depth, not at a distance.
  const float slant = -1 / central.z;
  const float near = camera.clip_start * slant;
  float spread = 0;
  if (!parallel) {
    spread = (camera.pixel_size.x * sine_from_cosine(central.x) +
              camera.pixel_size.y * sine_from_cosine(central.y)) /
             (2 * slant);
  }
  return {{transform_point(camera.to_world, origin + direction * near), 0},
          {transform_direction(camera.to_world, direction),
           (camera.clip_end - camera.clip_start) * slant},
          parallel ? camera.pixel_size.x : near * spread,
          spread};
}

}  // namespace kiln::kernel
