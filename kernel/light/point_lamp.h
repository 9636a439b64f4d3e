#pragma once

// Point and spot lamps: a sphere, or with Soft Falloff a disc that faces each receiver.

#include "kernel/light/light_sample.h"
#include "kernel/sampling/shapes.h"

namespace kiln::kernel {

// A spot's u, v and axis are the rows that take a direction to its own, possibly scaled, space.
KERNEL_FN float spot_attenuation(const Emitter& lamp, float3 to_lamp) {
  if (lamp.head.kind != EmitterKind::Spot) return 1;
  const float3 local = {dot(lamp.shape.u, to_lamp), dot(lamp.shape.v, to_lamp),
                        dot(lamp.shape.axis, to_lamp)};
  return smoothstep((-local.z * inverse_sqrt(length_squared(local)) - lamp.beam.edge) *
                    lamp.beam.slope);
}

// One minus the cosine of the angle that a sphere fills; 2 from inside.
KERNEL_FN float sphere_cone_height(float radius, float distance2) {
  const float sine2 = radius * radius / distance2;
  return sine2 < 1 ? sine2 / (1 + sqrtf(1 - sine2)) : 2.0f;
}

KERNEL_FN EmitterSample sphere_path(const Emitter& lamp, float3 to_center, float3 direction) {
  const float height = sphere_cone_height(lamp.shape.radius, length_squared(to_center));
  const float middle = dot(to_center, direction);
  const float half_chord =
      safe_sqrt(square(lamp.shape.radius) - length_squared(to_center - direction * middle));
  if (height == 2) return {direction, middle + half_chord, 1, cone_pdf(height)};
  return {direction, middle - half_chord, spot_attenuation(lamp, direction), cone_pdf(height)};
}

KERNEL_FN EmitterSample disc_path(const Emitter& lamp, float3 to_center, float3 direction,
                                  float distance) {
  const float area = lamp.shape.radius > 0 ? kPi * square(lamp.shape.radius) : 1.0f;
  return {direction, distance, spot_attenuation(lamp, direction),
          square(distance) * distance / (area * length(to_center))};
}

KERNEL_FN EmitterSample sample_point_lamp(const Emitter& lamp, float3 from, float2 random) {
  const float3 to_center = lamp.shape.position - from;
  const Frame frame = frame_around(normalize_or(to_center, {0, 0, 1}));
  if ((lamp.head.flags & kSphere) != 0) {
    const float height = sphere_cone_height(lamp.shape.radius, length_squared(to_center));
    return sphere_path(lamp, to_center, frame.to_world(sample_cone(height, random)));
  }
  const float2 disc = sample_disc(random) * lamp.shape.radius;
  const float3 way = to_center + frame.x * disc.x + frame.y * disc.y;
  const float distance = length(way);
  return disc_path(lamp, to_center, way / distance, distance);
}

KERNEL_FN EmitterSample hit_point_lamp(const Emitter& lamp, float3 from, float3 direction) {
  const float3 to_center = lamp.shape.position - from;
  const float middle = dot(to_center, direction);
  const float radius2 = square(lamp.shape.radius);
  if ((lamp.head.flags & kSphere) != 0) {
    if (length_squared(to_center - direction * middle) >= radius2) return {};
    return sphere_path(lamp, to_center, direction);
  }
  if (middle <= 0) return {};
  const float distance = length_squared(to_center) / middle;
  if (length_squared(direction * distance - to_center) >= radius2) return {};
  return disc_path(lamp, to_center, direction, distance);
}

}  // namespace kiln::kernel
