#pragma once

// Integrates along a ray through media that are constant over each step.

#include "kernel/closure/phase.h"

namespace kiln::kernel {

// Steps over a segment, each sampled at the same share of its length. Their size shows where a
// medium is dense, so they fall as Cycles' do: the first is cut to `phase`, the last to what is
// left.
struct Steps {
  float start, end, size, share, lead;
  uint32_t count;

  KERNEL_FN Steps() : start(0), end(0), size(0), share(0), lead(0), count(0) {}
  KERNEL_FN Steps(float from, float to, float longest, uint32_t most, float probe, float phase)
      : start(from),
        end(to),
        size(min(longest, to - from)),
        share(probe),
        lead(1 - phase),
        count(1) {
    if (longest == kLargest || !(size > 0)) return;
    // As in Cycles, those of an endless ray are so long that they see nothing nearby.
    size = max(size, (to - from) / float(most));
    count = uint32_t(clamp(ceilf((to - from) / size + lead), 1.0f, float(most)));
  }

  KERNEL_FN float from(uint32_t step) const { return start + max(float(step) - lead, 0.0f) * size; }
  KERNEL_FN float length(uint32_t step) const {
    return max((step + 1 < count ? from(step + 1) : end) - from(step), 0.0f);
  }
  KERNEL_FN float probe(uint32_t step) const { return from(step) + share * length(step); }
};

// Below this share of its light, a march plays Russian roulette at each step.
constexpr float kFaint = 0.04f;

KERNEL_FN float3 thinned(float3 throughput, float least, float random) {
  const float strongest = largest(abs(throughput));
  if (!(strongest < least)) return throughput;
  return random * least < strongest ? throughput * (least / strongest) : float3{};
}

// The integral of the transmittance over a step.
KERNEL_FN float3 mean_reach(float3 extinction, float length) {
  return each(extinction, [&](float sigma) {
    const float depth = sigma * length;
    return fabsf(depth) > 1e-3f ? (1 - expf(-depth)) / sigma : min(length, 1e12f) * (1 - depth / 2);
  });
}

// A step in which a path may scatter.
struct MarchStep {
  float from, length;
  float3 throughput;  // At its start.
  float3 extinction, scattering;

  KERNEL_FN float3 throughput_at(float t) const {
    return throughput * exp(extinction * (from - t));
  }
  KERNEL_FN float3 masses() const {
    return abs(throughput) * scattering * mean_reach(extinction, length);
  }

  // In proportion to what each distance scatters.
  KERNEL_FN float sample(float random) const {
    const float3 mass = masses();
    const float sigma = component(extinction, pick_channel(mass / sum(mass), random));
    const float depth = sigma * length;
    if (depth < 1e-3f) return from + random * min(length, 1e12f);
    return from + min(-logf(1 - random * (1 - expf(-depth))) / sigma, length);
  }
};

}  // namespace kiln::kernel
