#pragma once

// When a camera ray leaves, and where the camera is then.

#include "kernel/data/motion.h"
#include "kernel/data/settings.h"

namespace kiln::kernel {

// From 0 to 1. `row` counts from the frame's bottom.
KERNEL_FN float shutter_time(const Shutter& shutter, const Camera& camera, uint32_t row,
                             float random) {
  const float position = random * kShutterTableSize;
  const float* entry = shutter.times + uint32_t(position);
  const float from_top = 1 - float(row) * camera.pixel_size.y / camera.frame_size.y;
  return saturate(
      mix(mix(load(entry), load(entry + 1), fract(position)), from_top, shutter.rolling));
}

KERNEL_FN Camera camera_at(Camera camera, const Shutter& shutter, float time) {
  if (shutter.pose_count != 0)
    camera.to_world = transform_at(shutter.poses, shutter.pose_count, time);
  const float zoom = mix(1.0f, time < 0.5f ? shutter.zoom.x : shutter.zoom.y, fabsf(2 * time - 1));
  camera.corner = camera.corner * zoom;
  camera.pixel_size = camera.pixel_size * zoom;
  return camera;
}

}  // namespace kiln::kernel
