#pragma once

// Estimates of the light that emitters give a receiver, shadows aside.

#include "kernel/data/lights.h"
#include "kernel/sampling/shapes.h"

namespace kiln::kernel {

struct Receiver {
  float3 position;
  float3 normal;
  bool both_sides;
  uint32_t set_bit = 0;    // Its bit among an emitter's `unlit_sets`.
  bool in_volume = false;  // It has no normal.
};

// The cosine of max(a - b, 0).
KERNEL_FN float cosine_after(float cos_a, float cos_b, float sin_b) {
  return cos_a >= cos_b ? 1.0f : cos_a * cos_b + sine_from_cosine(cos_a) * sin_b;
}

// The largest cosine at which a node's emitters face a point, were they all within `radius` of its
// axis. `height` is the point's above the rearmost, and `aside` its distance from the axis.
KERNEL_FN float facing_cosine(const LightNode& node, float height, float aside, float radius) {
  const float offset = height > 0 ? max(aside - radius, 0.0f) : aside + radius;
  const float along = height * inverse_sqrt(max(square(height) + square(offset), 1e-30f));
  return cosine_after(along, node.cos_facing, sine_from_cosine(node.cos_facing));
}

// How much of a node's intensity leaves towards a point; `way` leads from there to its centre.
KERNEL_FN float beam_share(const LightNode& node, float3 way, float radius) {
  const float ahead = -dot(way, node.axis);
  const float height = (node.two_sided != 0 ? fabsf(ahead) : ahead) + node.thickness;
  const float aside = length(way + node.axis * ahead);
  if (facing_cosine(node, height, aside, radius) <= node.cos_beam) return 0;
  // The nearest edge decides whether any light comes, but would overstate how much.
  const float cosine = facing_cosine(node, height, aside, radius / 2);
  const float fade = max(2 * (cosine - node.cos_beam) / (1 - node.cos_beam), 0.1f);
  return max(node.fades != 0 ? cosine * fade : cosine, 0.01f);
}

// Zero only when no emitter below the node can light the receiver.
KERNEL_FN float importance(const LightNode& node, const Receiver& receiver) {
  const float3 way = node.center - receiver.position;
  const float distance2 = max(length_squared(way), 1e-20f);

  // The box's furthest reach along a direction, over its distance, bounds the cosine to it.
  const float facing = dot(way, receiver.normal);
  const float reach =
      (receiver.both_sides ? fabsf(facing) : facing) + dot(node.half_size, abs(receiver.normal));
  if ((reach <= 0 && !receiver.in_volume) || (node.unlit_sets & receiver.set_bit) != 0) return 0;
  const float slant = receiver.in_volume ? 1.0f : min(reach * inverse_sqrt(distance2), 1.0f);
  const float radius2 = length_squared(node.half_size);
  const float estimate = node.intensity * slant / (distance2 + radius2 / 4);
  return node.cos_facing > -1 ? estimate * beam_share(node, way, sqrtf(radius2)) : estimate;
}

// For distant emitters, Shape::u.x holds the irradiance.
KERNEL_FN float distant_importance(const Emitter& emitter, const Receiver& receiver) {
  const float irradiance = load(&emitter.shape.u.x);
  if (receiver.set_bit != 0 && (load(&emitter.beam.unlit_sets) & receiver.set_bit) != 0) return 0;
  if (receiver.in_volume || load(&emitter.head.kind) == EmitterKind::World) return irradiance;
  const float facing = -dot(load(&emitter.shape.axis), receiver.normal);
  const float cos_half_angle = 1 - load(&emitter.shape.radius);
  const float cosine = cosine_after(receiver.both_sides ? fabsf(facing) : facing, cos_half_angle,
                                    sine_from_cosine(cos_half_angle));
  return irradiance * max(cosine, 0.0f);
}

}  // namespace kiln::kernel
