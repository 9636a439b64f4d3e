#pragma once

// What the colour passes and the denoiser take for a lobe's colour. These are Cycles' estimates,
// which leave out masking.

#include "kernel/closure/energy.h"
#include "kernel/closure/microfacet.h"

namespace kiln::kernel {

// A value for each kind of light pass.
struct ByKind {
  float3 diffuse, glossy, transmission;

  KERNEL_FN float3 total() const { return diffuse + glossy + transmission; }
  KERNEL_FN void add(const ByKind& other) {
    diffuse += other.diffuse;
    glossy += other.glossy;
    transmission += other.transmission;
  }
};

KERNEL_FN bool is_specular(const Lobe& lobe) { return lobe.kind() >= LobeKind::Microfacet; }

// Of a specular lobe.
KERNEL_FN bool passes_as_transmission(const Lobe& lobe, float3 outgoing) {
  return lobe.has(kRefracts) && dot(lobe.orientation.normal, outgoing) < 0;
}

// The product of its alphas; 1 for a lobe without.
KERNEL_FN float squared_alpha(const Lobe& lobe) {
  return lobe.kind() == LobeKind::Microfacet ? lobe.shape.x * lobe.shape.y : 1.0f;
}

KERNEL_FN ByKind lobe_albedo(const Lobe& lobe, float3 incoming, const EnergyTables& tables,
                             uint32_t blender_version) {
  float3 weight = lobe.share.weight;
  if (!is_specular(lobe)) return {weight, {}, {}};
  if (lobe.kind() != LobeKind::Microfacet)
    return lobe.has(kRefracts) ? ByKind{{}, {}, weight} : ByKind{{}, weight, {}};

  EnergyIndex at = energy_index(lobe, incoming);
  if ((lobe.orientation.type & kCompensated) != 0) weight *= single_scattering(tables, lobe, at);
  FacetSplit split =
      split_at_facet<false>(lobe, saturate(dot(lobe.orientation.normal, incoming)), &tables);
  if (lobe.has(kMetalFresnel | kDielectricFresnel) && lobe.has(kReflects)) {
    constexpr float kIndexLikeSchlick = 0.5f;
    if (lobe.has(kMetalFresnel)) at.ior = kIndexLikeSchlick;
    split.reflected = rough_fresnel(tables, at, xyz(lobe.color));
    if (blender_version >= 503 && lobe.has(kRefracts)) {
      split.refracted =
          (splat(1) - split.reflected) * (lobe.has(kTinted) ? xyz(lobe.tint) : splat(1));
    }
  }
  return {{}, weight * split.reflected, weight * split.refracted};
}

}  // namespace kiln::kernel
