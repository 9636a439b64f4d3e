#pragma once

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

KERNEL_FN CameraRay camera_ray(const Camera& camera, uint32_t x, uint32_t y, float4 random) {
  const float2 at = {
      camera.corner.x + camera.pixel_size.x * (float(x) + 0.5f + filter_offset(camera, random.x)),
      camera.corner.y + camera.pixel_size.y * (float(y) + 0.5f + filter_offset(camera, random.y))};
  const bool parallel = camera.orthographic != 0;
  float3 origin = parallel ? float3{at.x, at.y, 0} : float3{};
  float3 direction = parallel ? float3{0, 0, -1} : float3{at.x, at.y, -1};
  const float3 central = normalize(direction);

  if (camera.aperture_radius > 0) {
    const float2 square = {random.z, random.w};
    const float2 lens = camera.blades >= 3
                            ? sample_polygon(camera.blades, camera.blade_rotation, square)
                            : sample_disc(square);
    const float3 shift = float3{lens.x * camera.inverse_ratio, lens.y, 0} * camera.aperture_radius;
    origin += shift;
    direction = direction * camera.focus_distance - shift;
  }
  direction = normalize(direction);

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
