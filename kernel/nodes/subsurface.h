#pragma once

#include "kernel/nodes/principled.h"

namespace kiln::kernel {

NODE_MENU(SubsurfaceMethod, BURLEY, RANDOM_WALK, RANDOM_WALK_SKIN, RANDOM_WALK_LEGACY);

// The surface that a walk refracts through.
struct SubsurfaceEntry {
  float ior, alpha;
};

struct SubsurfaceIn {
  float3 weight, color, normal, radius;
  float amount, scale, anisotropy;
  SubsurfaceEntry entry;
  SubsurfaceMethod method;
  Switch has_new_walk;  // See Behaviour::VanDeHulstRandomWalk.
};

// The Skin method's radius is a diffusion length. This makes it a free path, through the dipole's
// reduced albedo: Jensen and Buhler, "A Rapid Hierarchical Rendering Technique for Translucent
// Materials", 2002.
KERNEL_FN float skin_radius_scale(float color, float ior) {
  const float reflected = 0.668f + 0.0636f * ior + (0.710f - 1.440f / ior) / ior;
  const float boundary = (4 / 3.0f) * (1 + reflected) / (1 - reflected);
  float albedo = 0.5f;
  KERNEL_NO_UNROLL
  for (int halvings = 2; halvings <= 12; ++halvings) {
    const float decay = sqrtf(3 * (1 - albedo));
    const float seen = albedo / 2 * (1 + expf(-boundary * decay)) * expf(-decay);
    albedo += (seen < color ? 1.0f : -1.0f) / float(1 << halvings);
  }
  return sqrtf(3 * (color >= 0.995f ? 1e-6f : 1 - albedo));
}

// Radii up to this are rendered as diffuse.
KERNEL_FN float smallest_radius(BssrdfMethod method, const ShadingPoint& point) {
  const BlenderVersion version = point.scene.integrator.blender_version;
  if (point.kind != PrimitiveKind::Triangle) return kLargest;  // No walk could find its way out.
  if ((point.path_flags & kAfterDiffuse) != 0 &&
      (method == BssrdfMethod::Burley || !version.has(Behaviour::RandomWalkAfterDiffuse)))
    return kLargest;
  return max(version.has(Behaviour::SubsurfaceBelowPixelIsDiffuse) ? point.footprint / 4 : 0.0f,
             1e-8f);
}

KERNEL_FN LayerOut subsurface_layer(const SubsurfaceIn& in, const ShadingPoint& point,
                                    Closures& closures) {
  BssrdfMethod method = BssrdfMethod::Fitted;
  if (in.method == SubsurfaceMethod::BURLEY) method = BssrdfMethod::Burley;
  if (in.method == SubsurfaceMethod::RANDOM_WALK_SKIN) method = BssrdfMethod::Skin;
  if (in.method == SubsurfaceMethod::RANDOM_WALK && in.has_new_walk.on != 0)
    method = BssrdfMethod::VanDeHulst;

  const float3 albedo = saturate(in.color);
  const float3 weight = in.weight * albedo * saturate(in.amount);
  const float least = smallest_radius(method, point);
  float3 radius = in.radius * in.scale;
  const float3 deep = each(radius, [&](float channel) { return float(channel >= least); });
  const float3 normal = specular_normal(in.normal, point);
  closures.add(make_lobe(LobeKind::Diffuse, 0, weight * (splat(1) - deep), normal));

  const float ior = clamp(in.entry.ior, 1.01f, 3.8f);
  if (method == BssrdfMethod::Skin) {
    radius *= each(albedo, [&](float color) { return skin_radius_scale(color, ior); });
  } else if (method != BssrdfMethod::VanDeHulst) {
    radius *= kInversePi / 4;
  }
  Lobe lobe = make_lobe(LobeKind::Subsurface, kTinted, weight * deep, normal);
  lobe.shape = {method == BssrdfMethod::Skin ? 1.0f : saturate(in.entry.alpha),
                clamp(in.anisotropy, in.has_new_walk.on != 0 ? -0.99f : 0.0f,
                      method == BssrdfMethod::VanDeHulst ? 0.99f : 0.9f),
                ior, uint32_t(method)};
  lobe.color = with_w(albedo, 0);
  lobe.tint = with_w(radius * deep, 0);
  closures.add(lobe);
  return {in.weight * (1 - saturate(in.amount))};
}

struct PrincipledEntryIn {
  float roughness, ior, level, skin_ior;
  SubsurfaceMethod method;
};

// The Principled BSDF enters through its specular layer.
KERNEL_FN SubsurfaceEntry principled_entry(const PrincipledEntryIn& in) {
  const float ior = f0_to_ior(ior_to_f0(max(in.ior, 1e-5f)) * 2 * max(in.level, 0.0f));
  const bool is_skin = in.method == SubsurfaceMethod::RANDOM_WALK_SKIN;
  return {is_skin ? in.skin_ior : in.ior < 1 ? 1 / ior : ior, square(saturate(in.roughness))};
}

}  // namespace kiln::kernel
