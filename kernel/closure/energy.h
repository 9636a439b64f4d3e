#pragma once

// Light that bounces more than once between microfacets, put back by scaling the lobe: Turquin,
// "Practical multiple scattering compensation for microfacet models", 2019.

#include "kernel/closure/lobe.h"
#include "kernel/data/tables.h"

namespace kiln::kernel {

template <typename Row, int kSize, typename... Inner>
KERNEL_FN float look_up(const Row (&table)[kSize], float at, Inner... inner) {
  const float position = saturate(at) * (kSize - 1);
  const int32_t index = min(int32_t(position), kSize - 2);
  const float t = position - float(index);
  if constexpr (sizeof...(inner) == 0) {
    return mix(load(&table[index]), load(&table[index + 1]), t);
  } else {
    return mix(look_up(table[index], inner...), look_up(table[index + 1], inner...), t);
  }
}

struct EnergyIndex {
  float ior, cosine, roughness;
};

KERNEL_FN EnergyIndex energy_index(const Lobe& lobe, float3 incoming) {
  return {sqrtf(fabsf(lobe.shape.ior - 1) / (lobe.shape.ior + 1)),
          safe_sqrt(dot(lobe.orientation.normal, incoming)),
          sqrtf(sqrtf(lobe.shape.x * lobe.shape.y))};
}

// The mean Fresnel term over a rough dielectric's visible facets.
KERNEL_FN float3 rough_fresnel(const EnergyTables& tables, const EnergyIndex& at, float3 f0) {
  return mix(f0, splat(1), look_up(tables.fresnel, at.ior, at.cosine, at.roughness));
}

// The share of the light that leaves a white GGX lobe after one bounce.
KERNEL_FN float single_scattering(const EnergyTables& tables, const Lobe& lobe,
                                  const EnergyIndex& at) {
  if (!lobe.has(kRefracts)) return look_up(tables.reflection, at.cosine, at.roughness);
  return look_up(tables.glass[lobe.shape.ior < 1 ? 1 : 0], at.ior, at.cosine, at.roughness);
}

// The factor for a GGX lobe whose facets return `color` on average.
KERNEL_FN float3 energy_compensation(const EnergyTables& tables, const Lobe& lobe,
                                     const EnergyIndex& at, float3 color) {
  const float albedo = single_scattering(tables, lobe, at);
  const float mean = lobe.has(kRefracts) ? look_up(tables.mean_glass[lobe.shape.ior < 1 ? 1 : 0],
                                                   at.ior, at.roughness)
                                         : look_up(tables.mean_reflection, at.roughness);
  const float3 repeated = color * mean / (splat(1) - color * (1 - mean));
  return splat(1) + repeated * ((1 - albedo) / albedo);
}

}  // namespace kiln::kernel
