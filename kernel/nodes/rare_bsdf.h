#pragma once

// The less common shader nodes, and layers of the Principled BSDF with a film or dispersion.

#include "kernel/closure/ashikhmin.h"
#include "kernel/closure/dispersion.h"
#include "kernel/nodes/principled.h"

namespace kiln::kernel {

// A film so thin that it nearly vanishes takes on the index of the air.
KERNEL_FN Film faded_film(Film film, float ior_before, const ShadingPoint& point) {
  const float fade =
      point.scene.integrator.blender_version.has(Behaviour::FilmFadesBelowOneNanometer) ? 1.0f
                                                                                        : 30.0f;
  return {film.thickness,
          mix(1.0f, max(film.ior, 1e-5f) / ior_before, smoothstep(film.thickness / fade))};
}

// From inside, the glass stands where the air would.
KERNEL_FN Film film_on_glass(Film film, float ior, const ShadingPoint& point) {
  return faded_film(film, point.backfacing ? max(ior, 1e-5f) : 1.0f, point);
}

struct FilmedGlassIn {
  SpecularIn glass;
  Film film;
};

KERNEL_FN NoOutputs filmed_glass_bsdf(const FilmedGlassIn& in, const ShadingPoint& point,
                                      Closures& closures) {
  add_specular(in.glass, film_on_glass(in.film, in.glass.ior, point), point, closures);
  return {};
}

struct RareLayerIn {
  BaseLayerIn base;
  Film film;
  float dispersion, abbe_number;
};

KERNEL_FN LayerOut filmed_metal_layer(const RareLayerIn& in, const ShadingPoint& point,
                                      Closures& closures) {
  return add_metal_layer(in.base, faded_film(in.film, 1, point), point, closures);
}

// Cauchy's equation, through the index at Fraunhofer's d line and the spread between F and C.
KERNEL_FN float dispersed_ior(float ior, float inverse_abbe, float nanometers) {
  const float spread = 1 / square(486.1f) - 1 / square(656.3f);
  return ior + (ior - 1) * inverse_abbe * (1 / square(nanometers) - 1 / square(587.6f)) / spread;
}

KERNEL_FN LayerOut rare_glass_layer(const RareLayerIn& in, const ShadingPoint& point,
                                    Closures& closures) {
  BaseLayerIn base = in.base;
  const float inverse_abbe = safe_divide(saturate(in.dispersion), max(in.abbe_number, 0.0f));
  if (inverse_abbe > 0 && base.amount > kLobeCutoff && closures.room != 0) {
    closures.disperses = true;
    base.ior =
        dispersed_ior(base.ior, inverse_abbe, path_band(point.scene, closures.path).nanometers);
  }
  return add_glass_layer(base, film_on_glass(in.film, base.ior, point), point, closures);
}

struct FilmedSpecularIn {
  SpecularLayerIn base;
  Film film;
};

KERNEL_FN LayerOut filmed_specular_layer(const FilmedSpecularIn& in, const ShadingPoint& point,
                                         Closures& closures) {
  return add_specular_layer(in.base, faded_film(in.film, 1, point), point, closures);
}

struct ConductorIn {
  float3 weight, ior, extinction, normal;
  Roughness roughness;
  FacetModel model;
  Film film;
};

KERNEL_FN NoOutputs conductor_bsdf(const ConductorIn& in, const ShadingPoint& point,
                                   Closures& closures) {
  if ((allowed_sides(point) & kReflects) == 0) return {};
  const bool old = point.scene.integrator.blender_version.has(Behaviour::ApproximateFresnel);
  Lobe lobe = make_microfacet(kReflects | kConductorFresnel | kTinted | (old ? kOldFresnel : 0U),
                              in.weight, in.normal, in.roughness, 1, in.model, point);
  lobe.color = with_w(non_negative(in.ior), 0);
  lobe.tint = with_w(non_negative(in.extinction), 0);
  const float3 f0 = conductor_fresnel(1, xyz(lobe.color), xyz(lobe.tint), old);
  const float3 f82 = conductor_fresnel(1 / 7.0f, xyz(lobe.color), xyz(lobe.tint), old);
  const float3 mean = saturate(mean_metal_fresnel(f0, f82_through(f0, f82)));
  cover_with(faded_film(in.film, 1, point), point, lobe);
  add_microfacet(lobe, in.model, max(mean, splat(0.05f)), mean, point, closures);
  return {};
}

KERNEL_FN NoOutputs ashikhmin_bsdf(const SpecularIn& in, const ShadingPoint& point,
                                   Closures& closures) {
  if ((allowed_sides(point) & kReflects) == 0) return {};
  const float least = max(closures.min_alpha, kLeastPhongAlpha);
  Lobe lobe = make_lobe(LobeKind::Ashikhmin, kReflects, in.weight * in.color,
                        specular_normal(in.normal, point));
  lobe.shape = {max(in.roughness.alpha_x, least), max(in.roughness.alpha_y, least), 1,
                pack_direction(in.roughness.tangent)};
  closures.add(lobe);
  return {};
}

NODE_MENU(ToonComponent, DIFFUSE, GLOSSY);
struct ToonIn {
  float3 weight, color, normal;
  float size, smooth;
  ToonComponent component;
};

KERNEL_FN NoOutputs toon_bsdf(const ToonIn& in, const ShadingPoint& point, Closures& closures) {
  const bool glossy = in.component == ToonComponent::GLOSSY;
  if (glossy && (allowed_sides(point) & kReflects) == 0) return {};
  Lobe lobe = make_lobe(glossy ? LobeKind::GlossyToon : LobeKind::DiffuseToon, kReflects,
                        in.weight * in.color, unit_normal(in.normal, point));
  lobe.shape.x = clamp(in.size, 1e-5f, 1.0f) * (kPi / 2);
  lobe.shape.y = saturate(in.smooth) * (kPi / 2);
  closures.add(lobe);
  return {};
}

struct PortalIn {
  float3 weight, color, position, direction;
};

KERNEL_FN NoOutputs portal_bsdf(const PortalIn& in, const ShadingPoint& point, Closures& closures) {
  Lobe lobe = make_lobe(LobeKind::Portal, kTinted, in.weight * in.color, point.normal);
  lobe.color = with_w(in.position, 0);
  lobe.tint = with_w(normalize_or(in.direction, -point.incoming), 0);
  closures.add(lobe);
  return {};
}

}  // namespace kiln::kernel
