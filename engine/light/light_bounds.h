#pragma once

#include <cstdint>

#include "kernel/data/lights.h"

namespace kiln::light {

constexpr float kBeamMargin = 0.005f;  // Keeps rounding from cutting off the edge of a narrow beam.

// What a LightNode holds, in the form that merging needs.
struct LightBounds {
  kernel::float3 low = kernel::splat(kernel::kLargest);
  kernel::float3 high = kernel::splat(-kernel::kLargest);
  kernel::float3 axis = {0, 0, 1};
  float facing_angle = 0;
  float beam_angle = 0;
  float intensity = 0;
  float thickness = kernel::kLargest;  // Where less than the box's.
  bool fades = false;
  bool two_sided = false;
  bool has_lamps = false;
  uint32_t unlit_sets = 0;

  static LightBounds of(const kernel::Emitter& emitter, float brightness);
  bool is_empty() const { return low.x > high.x; }
  kernel::float3 center() const { return (low + high) * 0.5f; }
  void merge(const LightBounds& other);
  // The solid angle that its light leaves in, weighted by the cosine.
  float directions() const;
  // The surface area orientation heuristic of Conty Estevez and Kulla.
  float cost() const;
  kernel::LightNode node(uint32_t link, bool is_last) const;
};

}  // namespace kiln::light
