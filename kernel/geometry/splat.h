#pragma once

// Points on Gaussian splats.

#include "kernel/data/primitives.h"
#include "kernel/data/splat.h"

namespace kiln::kernel {

// How far a line from `offset`, which counts from the centre, goes until the splat is densest.
KERNEL_FN float way_to_densest(const Frame& axes, float3 scale, float3 offset, float3 direction) {
  const float3 thinness = splat(smallest(scale)) / scale;
  const float3 along = axes.to_local(direction) * thinness;
  return -dot(axes.to_local(offset) * thinness, along) / length_squared(along);
}

struct SplatPoint {
  float3 position;  // From its centre.
  float3 normal;
};

// Its normal is its shortest axis.
KERNEL_OUTLINED SplatPoint point_on_splat(const Primitive* primitive, float3 direction, float u,
                                          float v) {
  const auto shape = bit_cast<SplatShape>(load(&primitive->normals));
  const Frame axes = shape.rotation.frame();
  const float3 scale = shape.scale();
  const float3 passing = frame_around(direction).to_world({u, v, 0});
  const float least = smallest(scale);
  return {passing + direction * way_to_densest(axes, scale, passing, direction),
          scale.x == least   ? axes.x
          : scale.y == least ? axes.y
                             : axes.z};
}

}  // namespace kiln::kernel
