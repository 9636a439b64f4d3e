#pragma once

// Blurs voxels by their velocities, after Kim and Ko, "Eulerian Motion Blur", 2007.

#include "kernel/data/scene_view.h"
#include "kernel/geometry/voxels.h"

namespace kiln::kernel {

// Where the voxels hold what is at `position` at this time.
KERNEL_OUTLINED float3 advected(const SceneView* scene, uint32_t instance, float3 position,
                                float time) {
  const Instance& placed = scene->instances[instance];
  const Flow flow = load(&scene->meshes[load(&placed.identity.mesh)].flow);
  if (flow.velocities == nullptr) return position;
  const float3 here = transform_point(load(&placed.to_object), position);
  const float back = -mix(flow.time_at_start, flow.time_at_end, time);
  float3 way = {};
  KERNEL_NO_UNROLL
  for (int step = 0; step < 2; ++step)
    way = xyz(sample_voxels(flow.velocities, 3, here + way)) * back;
  return position + transform_direction(load(&placed.to_world), way);
}

}  // namespace kiln::kernel
