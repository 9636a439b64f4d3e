#pragma once

// Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007, with
// height-correlated masking. As in Cycles, refraction does not scale radiance by the squared IOR.

#include "kernel/closure/distribution.h"
#include "kernel/closure/fresnel.h"
#include "kernel/closure/lobe.h"
#include "kernel/closure/thin_film.h"
#include "kernel/data/path.h"

namespace kiln::kernel {

KERNEL_FN Distribution distribution_of(const Lobe& lobe) {
  return {lobe.shape.x, lobe.shape.y, lobe.has(kBeckmann)};
}

KERNEL_FN Frame frame_of(const Lobe& lobe) {
  if (lobe.shape.x == lobe.shape.y) return frame_around(lobe.orientation.normal);
  return frame_along(lobe.orientation.normal, unpack_direction(lobe.shape.tangent));
}

struct FacetSplit {
  float3 reflected, refracted;

  KERNEL_FN float reflect_probability() const {
    return is_zero(refracted) ? 1.0f : sum(reflected) / (sum(reflected) + sum(refracted));
  }
};

KERNEL_FN float3 rare_fresnel(const Lobe& lobe, float cosine, const EnergyTables* tables) {
  Substrate substrate = {xyz(lobe.color), xyz(lobe.tint), splat(-1)};
  if (!lobe.has(kFilmed))
    return conductor_fresnel(cosine, substrate.ior, substrate.extinction, lobe.has(kOldFresnel));
  const Film film = {lobe.color.w, lobe.tint.w};
  const SpectralTables::Fringes* fringes =
      lobe.has(kOldFresnel) ? &tables->spectra.fitted_fringes : &tables->spectra.fringes;
  if (lobe.has(kDielectricFresnel))
    return dielectric_film_reflectance(fringes, cosine, film, lobe.shape.ior, xyz(lobe.color));
  if (lobe.has(kMetalFresnel))
    substrate.f82 = metal_fresnel(1 / 7.0f, xyz(lobe.color), xyz(lobe.tint));
  return film_reflectance(fringes, cosine, film, substrate);
}

KERNEL_FN FacetSplit split_by_fresnel(const Lobe& lobe, float3 fresnel) {
  FacetSplit split = {lobe.has(kReflects) ? fresnel : float3{}, {}};
  if (lobe.has(kRefracts)) split.refracted = splat(1) - fresnel;
  if (lobe.has(kTinted)) split.refracted *= xyz(lobe.tint);
  return split;
}

template <bool kRare>
KERNEL_FN FacetSplit split_at_facet(const Lobe& lobe, float cosine, const EnergyTables* tables) {
  if constexpr (kRare) {
    if (lobe.has(kFilmed | kConductorFresnel))
      return split_by_fresnel(lobe, rare_fresnel(lobe, cosine, tables));
  }
  if (lobe.has(kMetalFresnel)) {
    return {metal_fresnel(cosine, xyz(lobe.color), lobe.has(kTinted) ? xyz(lobe.tint) : float3{}),
            {}};
  }
  if (!lobe.has(kDielectricFresnel | kRefracts)) return {splat(1), {}};
  const float plain = dielectric_fresnel(cosine, lobe.shape.ior);
  if (!lobe.has(kDielectricFresnel)) return {{}, splat(plain < 1 ? 1.0f : 0.0f)};
  return split_by_fresnel(lobe, tinted_dielectric_fresnel(cosine, lobe.shape.ior, xyz(lobe.color)));
}

// Like Cycles, it does not check that a refraction's half vector separates the two directions.
// Light samples so find a little light where sampling the lobe never goes, and pictures depend on
// it.
template <bool kRare = false>
KERNEL_FN LobeValue evaluate_microfacet(const Lobe& lobe, float3 incoming, float3 outgoing,
                                        const EnergyTables* tables = nullptr) {
  const Distribution distribution = distribution_of(lobe);
  const bool refracts = dot(lobe.orientation.normal, outgoing) < 0;
  if (distribution.is_mirror() || !lobe.has(refracts ? kRefracts : kReflects)) return {};
  const Frame frame = frame_of(lobe);
  const float3 in = frame.to_local(incoming);
  const float3 out = frame.to_local(outgoing);
  const float3 unnormalized = in + (refracts ? out * lobe.shape.ior : out);
  const float length2 = length_squared(unnormalized);
  if (in.z <= 0 || length2 < 1e-16f) return {};
  const float3 half = unnormalized * inverse_sqrt(length2);

  const float cos_in = dot(half, in);
  const FacetSplit split = split_at_facet<kRare>(lobe, fabsf(cos_in), tables);
  const float jacobian =
      refracts ? square(lobe.shape.ior) * fabsf(cos_in * dot(half, out)) / length2 : 0.25f;
  const float common = distribution.density(half) * jacobian / in.z;
  const float hidden = 1 + distribution.lambda(in);
  const float reflecting = split.reflect_probability();
  return {(refracts ? split.refracted : split.reflected) *
              (common / (hidden + distribution.lambda(out))),
          (refracts ? 1 - reflecting : reflecting) * common / hidden};
}

template <bool kRare = false>
KERNEL_FN LobeSample sample_microfacet(const Lobe& lobe, float3 incoming, float3 random,
                                       const EnergyTables* tables = nullptr) {
  const float3 normal = lobe.orientation.normal;
  if (dot(normal, incoming) <= 0) return {};
  const Distribution distribution = distribution_of(lobe);
  float3 facet = normal;
  if (!distribution.is_mirror()) {
    const Frame frame = frame_of(lobe);
    facet =
        frame.to_world(distribution.sample_visible(frame.to_local(incoming), {random.x, random.y}));
  }

  const float cosine = dot(facet, incoming);
  const FacetSplit split = split_at_facet<kRare>(lobe, cosine, tables);
  const float reflecting = split.reflect_probability();
  const uint32_t flags = kGlossyRay | (distribution.is_mirror() ? kSingular : 0U);
  if (random.z < reflecting) {
    const float3 direction = reflect(incoming, facet);
    if (is_zero(split.reflected) || dot(direction, normal) <= 0) return {};
    return {direction, flags | kReflected, {split.reflected, reflecting}};
  }
  const float3 direction = refract(incoming, facet, lobe.shape.ior);
  if (dot(direction, normal) >= 0) return {};
  const bool unbent = fabsf(lobe.shape.ior - 1) < 1e-4f;
  return {direction,
          flags | kTransmissionRay | (unbent ? kSingular : 0U),
          {split.refracted, 1 - reflecting}};
}

}  // namespace kiln::kernel
