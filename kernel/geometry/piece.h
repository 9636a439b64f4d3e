#pragma once

// Stored primitives, as they are at a time.

#include "kernel/data/bvh.h"

namespace kiln::kernel {

// Where the two steps of a deforming primitive are that lie around a time.
struct StoredSteps {
  uint32_t from, to;
  float share;
};

KERNEL_FN StoredSteps steps_around(const Motion& motion, uint32_t index, float time) {
  if (motion.shape_count == 0) return {index, index, 0};
  const auto [step, share] = between_steps(motion.shape_count, time);
  const uint32_t from = index + (step + 1) * motion.stride;
  return {from, from + motion.stride, share};
}

KERNEL_FN Triangle primitive_between(const Triangle* triangles, const StoredSteps& steps) {
  Triangle blend = load(triangles + steps.from);
  if (steps.to == steps.from) return blend;
  const Triangle to = load(triangles + steps.to);
  // A vertex must land on the same point for all triangles that share it.
  const auto moved = [&](float3 start, float3 end) {
    return float3{multiply_add(end.x - start.x, steps.share, start.x),
                  multiply_add(end.y - start.y, steps.share, start.y),
                  multiply_add(end.z - start.z, steps.share, start.z)};
  };
  const uint32_t tangents = as_uint(blend.c.z);
  blend.a = moved(blend.a, to.a);
  blend.b = moved(blend.b, to.b);
  blend.c = moved(blend.c, to.c);
  if (blend.kind() != Primitive::Triangle) {
    const auto turned = [&](uint32_t shift) {
      const float3 tangent = mix(unpack_coarse(tangents >> shift),
                                 unpack_coarse(as_uint(to.c.z) >> shift), steps.share);
      return pack_coarsely(tangent) << shift;
    };
    blend.c.z = as_float(turned(0) | turned(16));
  }
  return blend;
}

}  // namespace kiln::kernel
