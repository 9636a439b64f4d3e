#pragma once

// What the colour passes and the denoiser take for a lobe's colour. These are Cycles' estimates,
// which leave out masking.

#include "kernel/closure/chiang_hair.h"
#include "kernel/closure/energy.h"
#include "kernel/closure/huang_hair.h"
#include "kernel/closure/microfacet.h"
#include "kernel/data/behaviours.h"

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

// Of a lobe that is not diffuse. Principled Hair is glossy all around.
KERNEL_FN bool passes_as_transmission(const Lobe& lobe, float3 outgoing) {
  return !lobe.is_principled_hair() && lobe.has(kRefracts | kFlipped) &&
         dot(lobe.orientation.normal, outgoing) < 0;
}

// The product of its alphas; 1 for a lobe without.
KERNEL_FN float squared_alpha(const Lobe& lobe) {
  const LobeKind kind = lobe.kind();
  if (kind == LobeKind::Microfacet || kind == LobeKind::Ashikhmin)
    return lobe.shape.x * lobe.shape.y;
  return kind == LobeKind::Portal ? 0.0f : 1.0f;
}

// A portal belongs to no pass.
KERNEL_OUTLINED ByKind rare_albedo(const Lobe& lobe, float3 incoming, const EnergyTables& tables) {
  const float3 weight = lobe.share.weight;
  switch (lobe.kind()) {
    case LobeKind::Portal: return {};
    case LobeKind::ChiangHair:
      return {{}, weight * ChiangHair(lobe, incoming).albedo(xyz(lobe.color)), {}};
    case LobeKind::HuangHair:
      return {{}, weight * HuangHair(lobe, incoming, tables, 0).albedo(), {}};
    default: return lobe.has(kRefracts) ? ByKind{{}, {}, weight} : ByKind{{}, weight, {}};
  }
}

template <bool kRare>
KERNEL_FN ByKind lobe_albedo(const Lobe& lobe, float3 incoming, const EnergyTables& tables,
                             BlenderVersion blender_version) {
  float3 weight = lobe.share.weight;
  if (is_diffuse(lobe)) return {weight, {}, {}};
  if (lobe.kind() == LobeKind::Velvet) return {{}, weight, {}};
  if constexpr (kRare) {
    if (lobe.kind() != LobeKind::Microfacet) return rare_albedo(lobe, incoming, tables);
  }

  const EnergyIndex at = energy_index(lobe, incoming);
  if ((lobe.orientation.type & kCompensated) != 0) weight *= single_scattering(tables, lobe, at);
  FacetSplit split =
      split_at_facet<kRare>(lobe, saturate(dot(lobe.orientation.normal, incoming)), &tables);
  if (kRare && lobe.has(kFlipped)) return {{}, {}, weight};
  const bool is_rough = !lobe.has(kFilmed) && (lobe.orientation.type & kSmoothAlbedo) == 0;
  if (is_rough && lobe.has(kMetalFresnel)) {
    split.reflected =
        mix(xyz(lobe.color), splat(1), look_up(tables.schlick, at.cosine, at.roughness));
  } else if (is_rough && lobe.has(kDielectricFresnel) && lobe.has(kReflects)) {
    split.reflected = rough_fresnel(tables, at, xyz(lobe.color));
    if (blender_version.has(Behaviour::RoughTransmissionAlbedo) && lobe.has(kRefracts)) {
      split.refracted =
          (splat(1) - split.reflected) * (lobe.has(kTinted) ? xyz(lobe.tint) : splat(1));
    }
  }
  return {{}, weight * split.reflected, weight * split.refracted};
}

}  // namespace kiln::kernel
