#pragma once

#include "kernel/closure/lobe.h"

namespace kiln::kernel {

// About the angle over which the lobes that send light this way scatter it. Each counts by a rough
// estimate of its density, so that a light sample is blurred as a bounce that way would be.
KERNEL_OUTLINED float mean_spread(const Lobe* lobes, uint32_t count, float3 incoming,
                                  float3 outgoing) {
  float squares = 0, weights = 0;
  KERNEL_NO_UNROLL
  for (uint32_t i = 0; i < count; ++i) {
    const Lobe& lobe = lobes[i];
    const float3 normal = lobe.orientation.normal;
    const float alpha = square(spread_of(lobe));
    float density = fabsf(dot(normal, outgoing));
    if (lobe.kind() == LobeKind::Microfacet) {
      const bool refracts = dot(normal, outgoing) < 0;
      const float3 facet =
          normalize_or(incoming + outgoing * (refracts ? lobe.shape.ior : 1), normal);
      const float slope = 1 + square(dot(normal, facet)) * (alpha - 1);
      density = lobe.has(refracts ? kRefracts : kReflects)
                    ? safe_divide(alpha, 4 * square(slope) * fabsf(dot(incoming, facet)))
                    : 0;
    }
    squares += lobe.share.sample_weight * density * alpha;
    weights += lobe.share.sample_weight * density;
  }
  return sqrtf(safe_divide(squares, weights));
}

}  // namespace kiln::kernel
