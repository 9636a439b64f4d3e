#pragma once

#include "kernel/light/light_sample.h"
#include "kernel/light/spherical.h"

namespace kiln::kernel {

// An area lamp as one receiver sees it, in the lamp's axes.
struct AreaView {
  Frame frame;  // z points from the receiver to the lamp's plane.
  float2 center;
  float2 half_size;
  SphericalRectangle window;  // Holds all of the lamp that can shine on the receiver.
  bool samples_ellipse;

  KERNEL_FN AreaView(const Emitter& lamp, float3 from) {
    const float2 size = {length(lamp.shape.u), length(lamp.shape.v)};
    frame = {lamp.shape.u / size.x, lamp.shape.v / size.y, -lamp.shape.axis};
    const float3 local = frame.to_local(lamp.shape.position - from);
    center = {local.x, local.y};
    half_size = size * 0.5f;
    const float reach = lamp.beam.slope > 0 ? local.z * lamp.beam.edge : kLargest;
    window = {{max(center.x - half_size.x, -reach), max(center.y - half_size.y, -reach)},
              {min(center.x + half_size.x, reach), min(center.y + half_size.y, reach)},
              local.z};
    samples_ellipse =
        (lamp.head.flags & kEllipse) != 0 && window.area() > kPi * half_size.x * half_size.y;
  }

  KERNEL_FN bool is_lit() const {
    return window.depth > 0 && window.low.x <= window.high.x && window.low.y <= window.high.y;
  }

  KERNEL_FN bool covers(const Emitter& lamp, float2 at) const {
    const float x = (at.x - center.x) / half_size.x;
    const float y = (at.y - center.y) / half_size.y;
    return ((lamp.head.flags & kEllipse) != 0 ? x * x + y * y : max(x * x, y * y)) <= 1.0001f;
  }

  KERNEL_FN bool samples_area() const { return samples_ellipse || window.is_small(); }

  // `solid_angle` is the window's, unless samples_area().
  KERNEL_FN EmitterSample path_to(const Emitter& lamp, float2 at, float solid_angle) const {
    if (!covers(lamp, at)) return {};
    const float3 way = {at.x, at.y, window.depth};
    const float distance = length(way);
    const float3 direction = frame.to_world(way / distance);
    if (lamp.beam.edge == 0) return {direction, distance, kPi, 1};  // A parallel beam.

    // Spread models a grid of slats in front of the lamp.
    const float tangent = sqrtf(at.x * at.x + at.y * at.y) / window.depth;
    const float scale =
        lamp.beam.slope > 0 ? max(lamp.beam.edge - tangent, 0.0f) * lamp.beam.slope : 1.0f;
    if (!samples_area()) return {direction, distance, scale, 1 / solid_angle};
    const float area = samples_ellipse ? kPi * half_size.x * half_size.y : window.area();
    return {direction, distance, scale, square(distance) * distance / (area * window.depth)};
  }
};

KERNEL_FN EmitterSample sample_area_lamp(const Emitter& lamp, float3 from, float2 random) {
  const AreaView view(lamp, from);
  if (!view.is_lit()) return {};
  const SphericalRectangle& window = view.window;
  float2 at = {mix(window.low.x, window.high.x, random.x),
               mix(window.low.y, window.high.y, random.y)};
  float solid_angle = 0;
  if (view.samples_ellipse) {
    const float2 disc = sample_disc(random);
    at = view.center + float2{disc.x * view.half_size.x, disc.y * view.half_size.y};
  } else if (!view.samples_area()) {
    const float before = window.strip(window.low.x);
    solid_angle = window.strip(window.high.x) - before;
    at = window.sample(before, solid_angle, random);
  }
  return view.path_to(lamp, at, solid_angle);
}

KERNEL_FN EmitterSample hit_area_lamp(const Emitter& lamp, float3 from, float3 direction) {
  const AreaView view(lamp, from);
  const float3 local = view.frame.to_local(direction);
  if (!view.is_lit() || local.z <= 0 || lamp.beam.edge == 0) return {};
  const SphericalRectangle& window = view.window;
  const float2 at = float2{local.x, local.y} * (window.depth / local.z);
  if (!view.covers(lamp, at)) return {};
  return view.path_to(lamp, at, window.strip(window.high.x) - window.strip(window.low.x));
}

}  // namespace kiln::kernel
