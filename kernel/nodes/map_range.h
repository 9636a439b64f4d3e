#pragma once

#include "kernel/nodes/math.h"
#include "kernel/nodes/perlin.h"

namespace kiln::kernel {

NODE_MENU(RangeInterpolation, LINEAR, STEPPED, SMOOTHSTEP, SMOOTHERSTEP);

template <typename T>
struct MapRangeIn {
  T value, from_min, from_max, to_min, to_max, steps;
  RangeInterpolation interpolation;
  Switch clamp;
};

KERNEL_FN float remap(const MapRangeIn<float>& in) {
  float t = quotient(in.value - in.from_min, in.from_max - in.from_min);
  if (in.interpolation == RangeInterpolation::STEPPED) {
    t = in.steps > 0 ? floorf(t * (in.steps + 1)) / in.steps : 0.0f;
  }
  if (in.interpolation == RangeInterpolation::SMOOTHSTEP) t = smoothstep(t);
  if (in.interpolation == RangeInterpolation::SMOOTHERSTEP) t = smootherstep(saturate(t));
  return mix(in.to_min, in.to_max, in.clamp.on != 0 ? saturate(t) : t);
}

// An empty source range gives 0 here, but the target's start for a vector.
KERNEL_FN ValueOut map_range(const MapRangeIn<float>& in) {
  if (in.from_min != in.from_max) return {remap(in)};
  return {in.clamp.on != 0 ? clamp_between(0, in.to_min, in.to_max) : 0.0f};
}

KERNEL_FN VectorOut map_vector_range(const MapRangeIn<float3>& in) {
  const auto along = [&](int axis) {
    return remap({component(in.value, axis), component(in.from_min, axis),
                  component(in.from_max, axis), component(in.to_min, axis),
                  component(in.to_max, axis), component(in.steps, axis), in.interpolation,
                  in.clamp});
  };
  return {{along(0), along(1), along(2)}};
}

}  // namespace kiln::kernel
