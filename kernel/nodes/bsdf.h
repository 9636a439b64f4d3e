#pragma once

// The shader nodes that make one lobe, emission or transparency. `weight` is what the mix and add
// nodes above give them.

#include "kernel/closure/closures.h"
#include "kernel/closure/diffuse.h"
#include "kernel/closure/energy.h"
#include "kernel/closure/shading_normal.h"
#include "kernel/closure/sheen.h"
#include "kernel/nodes/node.h"

namespace kiln::kernel {

KERNEL_FN Lobe make_lobe(LobeKind kind, uint32_t flags, float3 weight, float3 normal) {
  const float3 kept = non_negative(weight);
  const float sample_weight = average(kept) >= kLobeCutoff ? average(kept) : 0.0f;
  return {{kept, sample_weight}, {normal, lobe_type(kind, flags)}, {0, 0, 1, 0}, {}, {}};
}

KERNEL_FN float3 unit_normal(float3 normal, const ShadingPoint& point) {
  return normalize_or(normal, point.normal);
}

KERNEL_FN float3 specular_normal(float3 normal, const ShadingPoint& point) {
  const float3 unit = unit_normal(normal, point);
  if ((material_flags(point.scene, point.material) & kBumpCorrection) == 0 || point.on_curve())
    return unit;
  return reflecting_normal(unit, point.true_normal, point.incoming);
}

// Which of kReflects and kRefracts the caustics settings leave to specular lobes here.
KERNEL_FN uint32_t allowed_sides(const ShadingPoint& point) {
  if ((point.path_flags & kDiffuseRay) == 0) return kReflects | kRefracts;
  const Integrator& integrator = point.scene.integrator;
  return (integrator.reflective_caustics != 0 ? kReflects : 0U) |
         (integrator.refractive_caustics != 0 ? kRefracts : 0U);
}

KERNEL_FN float ior_seen(float ior, const ShadingPoint& point) {
  return point.backfacing ? 1 / max(ior, 1e-5f) : max(ior, 1e-5f);
}

struct EmissionIn {
  float3 weight, color;
  float strength;
};

KERNEL_FN NoOutputs emission(const EmissionIn& in, Closures& closures) {
  closures.emission += in.weight * in.color * in.strength;
  return {};
}

struct TransparentIn {
  float3 weight, color;
};

KERNEL_FN NoOutputs transparent_bsdf(const TransparentIn& in, Closures& closures) {
  const float3 weight = in.weight * in.color;
  if (fabsf(average(weight)) >= kLobeCutoff) closures.transparency += weight;
  return {};
}

struct HoldoutIn {
  float3 weight;
};

KERNEL_FN NoOutputs holdout(const HoldoutIn& in, Closures& closures) {
  closures.holdout += average(in.weight);
  return {};
}

struct MatteIn {
  float3 weight, color, normal;
  float roughness;
};

KERNEL_FN Lobe make_matte(const MatteIn& in, const ShadingPoint& point) {
  const float3 normal = unit_normal(in.normal, point);
  const bool rough = in.roughness >= 1e-5f;
  Lobe lobe =
      make_lobe(rough ? LobeKind::OrenNayar : LobeKind::Diffuse, 0, in.weight * in.color, normal);
  const BlenderVersion version = point.scene.integrator.blender_version;
  lobe.shape.x = saturate(in.roughness);
  if (rough && version.has(Behaviour::DiffuseMultipleScattering)) {
    const float3 color = saturate(in.color);
    const float3 repeated = OrenNayar{lobe.shape.x}.repeated(color, dot(normal, point.incoming));
    lobe.color =
        with_w(version.has(Behaviour::DiffuseColorAppliedTwice) ? repeated * color : repeated, 0);
  }
  return lobe;
}

KERNEL_FN NoOutputs diffuse_bsdf(const MatteIn& in, const ShadingPoint& point, Closures& closures) {
  closures.add(make_matte(in, point));
  return {};
}

KERNEL_FN NoOutputs translucent_bsdf(const MatteIn& in, const ShadingPoint& point,
                                     Closures& closures) {
  closures.add(make_lobe(LobeKind::Translucent, kRefracts, in.weight * in.color,
                         specular_normal(in.normal, point)));
  return {};
}

// Returns its albedo.
KERNEL_FN float3 add_sheen(float3 weight, float3 normal, float roughness, const ShadingPoint& point,
                           Closures& closures) {
  const SheenFit fit = fit_sheen(dot(normal, point.incoming), roughness);
  Lobe lobe = make_lobe(LobeKind::Sheen, 0, weight * fit.albedo, normal);
  lobe.shape.x = fit.scale;
  lobe.shape.y = fit.shear;
  closures.add(lobe);
  return lobe.share.weight;
}

KERNEL_FN NoOutputs sheen_bsdf(const MatteIn& in, const ShadingPoint& point, Closures& closures) {
  add_sheen(in.weight * in.color, unit_normal(in.normal, point), in.roughness, point, closures);
  return {};
}

KERNEL_FN NoOutputs velvet_bsdf(const MatteIn& in, const ShadingPoint& point, Closures& closures) {
  Lobe lobe =
      make_lobe(LobeKind::Velvet, kReflects, in.weight * in.color, unit_normal(in.normal, point));
  lobe.shape.x = clamp(in.roughness, 0.01f, 1.0f);
  closures.add(lobe);
  return {};
}

// A microfacet lobe's alphas and tangent, worked out apart so that isotropic ones fold to
// constants.
struct Roughness {
  float alpha_x, alpha_y;
  float3 tangent;
};

struct RoughnessIn {
  float roughness, anisotropy, rotation;
  float3 tangent, normal;
  Switch principled;  // Its anisotropy has another scale, and the other axis.
};

KERNEL_FN Roughness roughness(const RoughnessIn& in) {
  const float alpha = square(saturate(in.roughness));
  const float amount = clamp(in.anisotropy, -0.99f, 0.99f);
  float stretch = amount < 0 ? 1 / (1 + amount) : 1 - amount;
  if (in.principled.on != 0) stretch = inverse_sqrt(1 - 0.9f * saturate(in.anisotropy));
  return {saturate(alpha * stretch), saturate(alpha / stretch),
          rotate_around(in.tangent, normalize_or(in.normal, {}), in.rotation * kTwoPi)};
}

NODE_MENU(FacetModel, GGX, MULTI_GGX, BECKMANN);

KERNEL_FN Lobe make_microfacet(uint32_t flags, float3 weight, float3 normal, const Roughness& rough,
                               float ior, FacetModel model, const ShadingPoint& point) {
  if (model == FacetModel::BECKMANN) flags |= kBeckmann;
  Lobe lobe = make_lobe(LobeKind::Microfacet, flags, weight, specular_normal(normal, point));
  lobe.shape = {rough.alpha_x, rough.alpha_y, ior, 0};
  if (rough.alpha_x != rough.alpha_y) lobe.shape.tangent = pack_direction(rough.tangent);
  return lobe;
}

KERNEL_FN void cover_with(Film film, const ShadingPoint& point, Lobe& lobe) {
  if (!film.exists()) return;
  if (lobe.has(kRefracts) && !lobe.has(kTinted)) lobe.tint = with_w(splat(1), 0);
  const bool old = point.scene.integrator.blender_version.has(Behaviour::ApproximateFresnel);
  lobe.set(kFilmed | kTinted | (old ? kOldFresnel : 0U));
  lobe.color.w = film.thickness;
  lobe.tint.w = film.ior;
}

// `albedo` is for sampling; `mean` is the facets' mean colour, which repeated bounces take on.
KERNEL_FN void add_microfacet(Lobe& lobe, FacetModel model, float3 albedo, float3 mean,
                              const ShadingPoint& point, Closures& closures) {
  lobe.share.sample_weight *= average(albedo);
  if (model == FacetModel::MULTI_GGX) {
    const EnergyIndex at = energy_index(lobe, point.incoming);
    lobe.share.weight *= energy_compensation(*point.scene.energy, lobe, at, mean);
    lobe.orientation.type |= kCompensated;
  }
  closures.add(lobe);
}

struct SpecularIn {
  float3 weight, color, normal;
  Roughness roughness;
  float ior;
  FacetModel model;
  uint32_t sides;  // kReflects for Glossy, kRefracts for Refraction, both for Glass.
};

KERNEL_FN void add_specular(const SpecularIn& in, Film film, const ShadingPoint& point,
                            Closures& closures) {
  const uint32_t sides = in.sides & allowed_sides(point);
  if (sides == 0) return;
  const bool glass = in.sides == (kReflects | kRefracts);
  const float ior = ior_seen(in.ior, point);
  Lobe lobe = make_microfacet(sides | (glass ? kDielectricFresnel : 0U), in.weight * in.color,
                              in.normal, in.roughness, ior, in.model, point);
  lobe.color = with_w(splat(ior_to_f0(ior)), 0);
  cover_with(film, point, lobe);
  add_microfacet(lobe, in.model, splat(1), non_negative(in.color), point, closures);
}

KERNEL_FN NoOutputs specular_bsdf(const SpecularIn& in, const ShadingPoint& point,
                                  Closures& closures) {
  add_specular(in, {}, point, closures);
  return {};
}

}  // namespace kiln::kernel
