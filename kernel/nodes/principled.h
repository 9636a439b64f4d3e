#pragma once

// The Principled BSDF, as one operation for each layer. Each returns the weight that it leaves to
// those below, so the compiler drops the layers that a material does not use.

#include "kernel/nodes/bsdf.h"

namespace kiln::kernel {

struct LayerOut {
  float3 below;
};

struct AlphaLayerIn {
  float3 weight;
  float alpha;
};

KERNEL_FN LayerOut alpha_layer(const AlphaLayerIn& in, Closures& closures) {
  transparent_bsdf({in.weight, splat(1 - saturate(in.alpha))}, closures);
  return {in.weight * saturate(in.alpha)};
}

// A layer darkens all channels below it alike, so that it does not tint them.
KERNEL_FN float3 below_layer(float3 weight, float3 albedo) {
  return weight * saturate(1 - largest(safe_divide(albedo, weight)));
}

struct SheenLayerIn {
  float3 weight, tint, normal, coat_normal;
  float amount, roughness, coat_amount;
};

KERNEL_FN LayerOut sheen_layer(const SheenLayerIn& in, const ShadingPoint& point,
                               Closures& closures) {
  const float3 normal =
      unit_normal(mix(unit_normal(in.normal, point), unit_normal(in.coat_normal, point),
                      saturate(in.coat_amount)),
                  point);
  const float3 weight = in.weight * non_negative(in.tint) * max(in.amount, 0.0f);
  return {below_layer(in.weight, add_sheen(weight, normal, in.roughness, point, closures))};
}

struct CoatLayerIn {
  float3 weight, tint, normal;
  float amount, roughness, ior;
};

KERNEL_FN LayerOut coat_layer(const CoatLayerIn& in, const ShadingPoint& point,
                              Closures& closures) {
  const float amount = max(in.amount, 0.0f);
  const float alpha = square(saturate(in.roughness));
  const float ior = max(in.ior, 1.0f);
  Lobe lobe = make_microfacet(kReflects | kDielectricFresnel, in.weight * amount, in.normal,
                              {alpha, alpha, {}}, ior, FacetModel::GGX, point);
  const float cosine = dot(lobe.orientation.normal, point.incoming);
  const BlenderVersion version = point.scene.integrator.blender_version;
  float reflected = 0;
  if ((allowed_sides(point) & kReflects) != 0) {
    const float3 f0 = splat(ior_to_f0(ior));
    lobe.color = with_w(f0, 0);
    if (version.has(Behaviour::RoughCoatFresnel)) {
      const EnergyTables& tables = *point.scene.energy;
      const EnergyIndex at = energy_index(lobe, point.incoming);
      const float compensation =
          energy_compensation(tables, lobe, at, splat(mean_dielectric_fresnel(ior))).x;
      reflected = rough_fresnel(tables, at, f0).x;
      if (!version.has(Behaviour::CoatLayeringByFresnel))
        reflected *= compensation * look_up(tables.reflection, at.cosine, at.roughness);
      lobe.share.weight *= compensation;
      lobe.orientation.type |= kCompensated;
    } else {
      reflected = dielectric_fresnel(cosine, ior);
      lobe.orientation.type |= kSmoothAlbedo;
    }
    lobe.share.sample_weight *= reflected;
    closures.add(lobe);
  }
  // The tint is what gets through head on; a slanted way through the coat is longer.
  const float depth = ior * inverse_sqrt(max(ior * ior - 1 + cosine * cosine, 1e-8f));
  const float3 tint = max(in.tint, splat(1e-20f));
  const float3 passed = {powf(tint.x, depth), powf(tint.y, depth), powf(tint.z, depth)};
  if (version.has(Behaviour::CoatLayeringByFresnel))
    return {in.weight * saturate(mix(splat(1), passed * (1 - reflected), amount))};
  return {in.weight * saturate(1 - reflected * amount) * mix(splat(1), passed, amount)};
}

struct BaseLayerIn {
  float3 weight, color, tint, normal;
  Roughness roughness;
  float amount, ior;
  FacetModel model;
};

KERNEL_FN LayerOut add_metal_layer(const BaseLayerIn& in, Film film, const ShadingPoint& point,
                                   Closures& closures) {
  const float amount = saturate(in.amount);
  if (amount > kLobeCutoff && (allowed_sides(point) & kReflects) != 0) {
    const float3 f0 = saturate(in.color);
    const float3 coefficient = f82_coefficient(f0, saturate(in.tint));
    const uint32_t flags = kReflects | kMetalFresnel | (is_zero(coefficient) ? 0U : kTinted);
    Lobe lobe =
        make_microfacet(flags, in.weight * amount, in.normal, in.roughness, 1, in.model, point);
    lobe.color = with_w(f0, 0);
    lobe.tint = with_w(coefficient, 0);
    cover_with(film, point, lobe);
    const float3 mean = mean_metal_fresnel(f0, coefficient);
    const float3 albedo =
        max(mean, metal_fresnel(dot(lobe.orientation.normal, point.incoming), f0, {}));
    add_microfacet(lobe, in.model, albedo, mean, point, closures);
  }
  return {in.weight * (1 - amount)};
}

KERNEL_FN LayerOut metal_layer(const BaseLayerIn& in, const ShadingPoint& point,
                               Closures& closures) {
  return add_metal_layer(in, {}, point, closures);
}

KERNEL_FN LayerOut add_glass_layer(const BaseLayerIn& in, Film film, const ShadingPoint& point,
                                   Closures& closures) {
  const float amount = saturate(in.amount);
  const uint32_t sides = allowed_sides(point);
  if (amount > kLobeCutoff && sides != 0) {
    Roughness rough = in.roughness;
    if (!point.scene.integrator.blender_version.has(Behaviour::AnisotropicTransmission)) {
      rough.alpha_x = rough.alpha_y = sqrtf(rough.alpha_x * rough.alpha_y);
    }
    const float ior = ior_seen(in.ior, point);
    Lobe lobe = make_microfacet(sides | kDielectricFresnel | kTinted, in.weight * amount, in.normal,
                                rough, ior, in.model, point);
    // Light passes two surfaces, so each gets the square root.
    const float3 tint = safe_sqrt(saturate(in.color));
    lobe.color = with_w(saturate(in.tint * ior_to_f0(ior)), 0);
    lobe.tint = with_w(tint, 0);
    cover_with(film, point, lobe);
    const float fresnel = dielectric_fresnel(dot(lobe.orientation.normal, point.incoming), ior);
    add_microfacet(lobe, in.model, mix(tint, splat(1), fresnel), tint, point, closures);
  }
  return {in.weight * (1 - amount)};
}

KERNEL_FN LayerOut glass_layer(const BaseLayerIn& in, const ShadingPoint& point,
                               Closures& closures) {
  return add_glass_layer(in, {}, point, closures);
}

struct SpecularLayerIn {
  float3 weight, tint, normal;
  Roughness roughness;
  float level, ior;
  FacetModel model;
};

KERNEL_FN LayerOut add_specular_layer(const SpecularLayerIn& in, Film film,
                                      const ShadingPoint& point, Closures& closures) {
  const float plain_f0 = ior_to_f0(max(in.ior, 1e-5f)) * 2 * max(in.level, 0.0f);
  const float ior = in.ior < 1 ? 1 / f0_to_ior(plain_f0) : f0_to_ior(plain_f0);
  if ((plain_f0 == 0 && !film.exists()) || (allowed_sides(point) & kReflects) == 0)
    return {in.weight};

  Lobe lobe = make_microfacet(kReflects | kDielectricFresnel, in.weight, in.normal, in.roughness,
                              ior, in.model, point);
  const float3 f0 = saturate(in.tint * plain_f0);
  lobe.color = with_w(f0, 0);
  const EnergyTables& tables = *point.scene.energy;
  const EnergyIndex at = energy_index(lobe, point.incoming);
  float3 albedo = rough_fresnel(tables, at, f0);
  cover_with(film, point, lobe);
  if (film.exists()) albedo = rare_fresnel(lobe, square(at.cosine), &tables);
  if (in.model == FacetModel::MULTI_GGX) {
    const float3 mean = mix(f0, splat(1), towards_grazing(mean_dielectric_fresnel(ior), ior));
    const float3 compensation = energy_compensation(tables, lobe, at, mean);
    lobe.share.weight *= compensation;
    lobe.orientation.type |= kCompensated;
    albedo *= compensation * look_up(tables.reflection, at.cosine, at.roughness);
  }
  lobe.share.sample_weight *= average(albedo);
  closures.add(lobe);
  return {in.weight * saturate(1 - largest(albedo))};
}

KERNEL_FN LayerOut specular_layer(const SpecularLayerIn& in, const ShadingPoint& point,
                                  Closures& closures) {
  return add_specular_layer(in, {}, point, closures);
}

}  // namespace kiln::kernel
