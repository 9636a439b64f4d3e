#pragma once

// The shape of a hair with an elliptic section and tilted scales. X is the major axis, of radius
// 1, and Z runs along it. A place on the wall is a point of the unit circle, before squashing.

#include "kernel/base/vector.h"

namespace kiln::kernel {

struct EllipticFiber {
  float aspect;
  float tilt_sine;

  // Half the width that it shows to a viewer.
  KERNEL_FN float half_width(float3 view) const {
    return safe_sqrt(
        safe_divide(square(view.y) + square(aspect * view.x), square(view.x) + square(view.y)));
  }

  // `offset` runs from -1 to 1 over the width that it shows.
  KERNEL_FN float2 place_seen(float3 view, float offset) const {
    const float3 facing = normalize_or({aspect * view.x, view.y, 0}, {1, 0, 0});
    const float depth = sine_from_cosine(offset);
    return {facing.x * depth + facing.y * offset, facing.y * depth - facing.x * offset};
  }

  KERNEL_FN float2 place_beyond(float2 place, float3 travel) const {
    const float3 way = normalize_or({aspect * travel.x, travel.y, 0}, {1, 0, 0});
    return place - float2{way.x, way.y} * (2 * (place.x * way.x + place.y * way.y));
  }

  KERNEL_FN float distance(float2 from, float2 to, float3 travel) const {
    return length({to.x - from.x, aspect * (to.y - from.y), 0}) /
           max(sine_from_cosine(travel.z), 1e-4f);
  }

  // Of the wall, for each radian of the circle.
  KERNEL_FN float arc_length(float2 place) const { return length({aspect * place.x, place.y, 0}); }

  KERNEL_FN float3 normal(float2 place) const { return normalize({aspect * place.x, place.y, 0}); }
  KERNEL_FN float3 scale_normal(float2 place) const {
    return normal(place) * sine_from_cosine(tilt_sine) + float3{0, 0, tilt_sine};
  }
};

}  // namespace kiln::kernel
