#pragma once

// What a caster's material does to a caustic.

#include "kernel/closure/closures.h"
#include "kernel/data/caustics.h"

namespace kiln::kernel {

// As in Cycles, only the first lobe that refracts counts.
KERNEL_FN void store_caster_lobe(CasterLobe& stored, const Closures& closures,
                                 bool is_from_inside) {
  stored.is_found = 0;
  stored.is_from_inside = is_from_inside;
  stored.disperses = closures.disperses;
  KERNEL_NO_UNROLL
  for (uint32_t i = 0; i < closures.count && stored.is_found == 0; ++i) {
    const Lobe& lobe = closures.lobes[i];
    stored.is_found = lobe.kind() == LobeKind::Microfacet && lobe.has(kRefracts);
    stored.lobe = bit_cast<CasterLobe::Words>(lobe);
  }
}

// The sideways part of a facet's normal, with the density of the facets' projected area.
KERNEL_FN float2 sample_tilt(const Lobe& lobe, float2 random) {
  Distribution facets = distribution_of(lobe);
  if (facets.is_mirror()) return {};
  facets.beckmann &= !lobe.has(kReflects);  // Cycles takes all glass as GGX here.
  const float3 normal = facets.sample_visible({0, 0, 1}, random);
  return {normal.x, normal.y};
}

// The share of the light that passes a facet from sample_tilt().
KERNEL_FN float3 facet_transmittance(const Lobe& lobe, float3 incoming, float3 outgoing,
                                     const EnergyTables* tables) {
  Distribution facets = distribution_of(lobe);
  facets.beckmann &= !lobe.has(kReflects);
  const Frame frame = frame_of(lobe);
  const float3 in = frame.to_local(incoming), out = frame.to_local(outgoing);
  const float3 half = normalize(in + out * lobe.shape.ior);
  const float cosine = fabsf(dot(half, in));
  const float seen =
      cosine / (fabsf(in.z) * square(half.z) * (1 + facets.lambda(in) + facets.lambda(out)));
  return lobe.share.weight * split_at_facet<true>(lobe, cosine, tables).refracted * seen;
}

}  // namespace kiln::kernel
