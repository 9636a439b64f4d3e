#pragma once

// The Principled BSDF's Thin Wall: glass and subsurface as a sheet with air on both sides, after
// the OpenPBR specification.

#include "kernel/nodes/rare_bsdf.h"

namespace kiln::kernel {

struct SheetIn {
  float3 color, tint, normal;
  float amount, roughness, ior;
  Film film;
};

struct Sheet {
  float3 reflected;
  float3 blurred;  // Transmitted through a lobe.
  float3 clear;    // Transmitted as by a transparent surface, which lets light samples pass.
  float alpha, blurred_alpha;
};

// `fresnel(cosine, ior, f0, ior_before)` is one face's reflectance.
template <typename Fresnel>
KERNEL_FN Sheet sum_over_faces(const SheetIn& in, const ShadingPoint& point,
                               const Fresnel& fresnel) {
  const float ior = max(in.ior, 1e-5f);
  const float cosine = fabsf(dot(specular_normal(in.normal, point), point.incoming));
  const float cos_inside = safe_sqrt(1 - (1 - cosine * cosine) / (ior * ior));
  const float3 f0 = non_negative(in.tint) * ior_to_f0(ior);
  const float3 front = fresnel(cosine, ior, f0, 1.0f);
  const float3 back = fresnel(cos_inside, 1 / ior, f0, ior);
  const float3 color = saturate(in.color);
  const float depth = 1 / max(cos_inside, 1e-6f);
  const float3 crossing = {powf(color.x, depth), powf(color.y, depth), powf(color.z, depth)};
  const float3 echo = back * crossing;
  const uint32_t sides = allowed_sides(point);
  const float amount = saturate(in.amount);
  const float3 passed =
      safe_divide((splat(1) - front) * crossing * (splat(1) - back), splat(1) - echo * echo) *
      ((sides & kRefracts) != 0 ? amount : 0.0f);

  // Two refractions blur less than a reflection: Kulla and Conty 2017.
  const float alpha = square(saturate(in.roughness));
  const float blurred = saturate(alpha * 3.4f * (ior - 1) * square(ior - 0.5f) / (ior * ior * ior));
  const bool clear =
      (point.path_flags & kCameraRay) == 0 && Distribution{blurred, blurred, false}.is_mirror();
  return {(sides & kReflects) != 0 ? front * amount + passed * echo : float3{},
          clear ? float3{} : passed, clear ? passed : float3{}, alpha, blurred};
}

// Shadows leave out the film.
KERNEL_FN Sheet stand_in(const SheetIn& in, const ShadingPoint& point) {
  return sum_over_faces(in, point, [](float cosine, float ior, float3 f0, float) {
    return tinted_dielectric_fresnel(cosine, ior, f0);
  });
}

KERNEL_FN Sheet glass_sheet(const SheetIn& in, const ShadingPoint& point) {
  return sum_over_faces(in, point, [&](float cosine, float ior, float3 f0, float ior_before) {
    if (!in.film.exists()) return tinted_dielectric_fresnel(cosine, ior, f0);
    return dielectric_film_reflectance(&point.scene.energy->spectra.fringes, cosine,
                                       faded_film(in.film, ior_before, point), ior, f0);
  });
}

struct ThinGlassIn {
  float3 weight, tint, normal;
  float amount;
  Sheet sheet;
};

KERNEL_FN LayerOut thin_glass_layer(const ThinGlassIn& in, const ShadingPoint& point,
                                    Closures& closures) {
  KERNEL_NO_UNROLL
  for (int side = 0; side < 2; ++side) {
    const bool behind = side == 1;
    const float alpha = behind ? in.sheet.blurred_alpha : in.sheet.alpha;
    Lobe lobe = make_microfacet(kReflects | (behind ? kFlipped : 0U),
                                in.weight * (behind ? in.sheet.blurred : in.sheet.reflected),
                                in.normal, {alpha, alpha, {}}, 1, FacetModel::GGX, point);
    add_microfacet(lobe, FacetModel::MULTI_GGX, splat(1), behind ? splat(1) : non_negative(in.tint),
                   point, closures);
  }
  return {in.weight * (1 - saturate(in.amount))};
}

struct ThinSubsurfaceIn {
  MatteIn matte;
  float amount, anisotropy;
};

KERNEL_FN LayerOut thin_subsurface_layer(const ThinSubsurfaceIn& in, const ShadingPoint& point,
                                         Closures& closures) {
  const float amount = saturate(in.amount);
  const Lobe whole = make_matte(
      {in.matte.weight * amount, saturate(in.matte.color), in.matte.normal, in.matte.roughness},
      point);
  KERNEL_NO_UNROLL
  for (int side = 0; side < 2; ++side) {
    const float share = saturate((1 + (side == 1 ? in.anisotropy : -in.anisotropy)) / 2);
    Lobe lobe = whole;
    lobe.share = {whole.share.weight * share, whole.share.sample_weight * share};
    if (side == 1) lobe.set(kFlipped);
    closures.add(lobe);
  }
  return {in.matte.weight * (1 - amount)};
}

}  // namespace kiln::kernel
