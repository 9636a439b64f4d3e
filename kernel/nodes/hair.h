#pragma once

// The Hair and Principled Hair BSDFs.

#include "kernel/closure/huang_hair.h"
#include "kernel/geometry/curve.h"
#include "kernel/nodes/bsdf.h"

namespace kiln::kernel {

struct Strand {
  float3 tangent;
  float offset;  // From the axis, across the view: -1 to 1.
  float reach;   // Of a camera ray's pixel to each side, in radii.
};

// On a mesh, hair runs along each triangle's first edge, as in Cycles.
KERNEL_FN Strand strand_at(const ShadingPoint& point, float3 normal) {
  if (!point.on_triangle() && !point.on_curve()) return {{0, 0, 1}, 0, 1};
  const float3 tangent =
      point.on_curve() ? curve_at(point).tangent : normalize(world_triangle(point).edge_u);
  return {tangent, clamp(-dot(normal, frame_along(tangent, point.incoming).y), -1.0f, 1.0f), 1};
}

NODE_MENU(HairComponent, Reflection, Transmission);
struct SimpleHairIn {
  float3 weight, color, tangent;
  Switch has_tangent;
  float tilt, roughness_along, roughness_around;
  HairComponent component;
};

KERNEL_FN NoOutputs simple_hair_bsdf(const SimpleHairIn& in, const ShadingPoint& point,
                                     Closures& closures) {
  float3 tangent = in.tangent;
  float tilt = -in.tilt;
  if (in.has_tangent.on == 0 && point.on_curve()) {
    tangent = curve_at(point).tangent;
  } else if (in.has_tangent.on == 0 && point.on_triangle()) {
    tangent = world_triangle(point).edge_v;
    tilt = 0;
  }
  Lobe lobe = make_lobe(LobeKind::SimpleHair,
                        in.component == HairComponent::Reflection ? kReflects : kRefracts,
                        in.weight * in.color, specular_normal(point.normal, point));
  lobe.shape = {clamp(in.roughness_along, 0.001f, 1.0f), clamp(in.roughness_around, 0.001f, 1.0f),
                1, pack_direction(tangent)};
  lobe.color.x = tilt;
  closures.add(lobe);
  return {};
}

NODE_MENU(HairColoring, COLOR, MELANIN, ABSORPTION);
struct HairLookIn {
  float3 color, tint, absorption;
  float melanin, redness;
  float roughness, radial_roughness;
  float random, random_color, random_roughness;
  HairColoring coloring;
};

struct HairLook {
  float3 absorption;
  float roughness, radial_roughness;
};

// The fit of Chiang et al. to the colour of a whole head of hair.
KERNEL_FN float3 absorption_for_color(float3 color, float radial_roughness) {
  const float r = radial_roughness;
  const float scale =
      5.969f + r * (-0.215f + r * (2.532f + r * (-10.73f + r * (5.574f + r * 0.245f))));
  const float3 least = max(color, splat(1e-30f));
  const float3 root = float3{logf(least.x), logf(least.y), logf(least.z)} / scale;
  return root * root;
}

KERNEL_FN HairLook hair_look(const HairLookIn& in) {
  const float deviation = 2 * in.random - 1;
  const float roughening = 1 + deviation * in.random_roughness;
  HairLook look = {in.absorption, in.roughness * roughening, in.radial_roughness * roughening};
  if (in.coloring == HairColoring::ABSORPTION) return look;
  const bool pigmented = in.coloring == HairColoring::MELANIN;
  look.absorption = absorption_for_color(pigmented ? in.tint : in.color, look.radial_roughness);
  if (pigmented) {
    constexpr float3 kEumelanin = {0.506f, 0.841f, 1.653f};
    constexpr float3 kPheomelanin = {0.343f, 0.733f, 1.924f};
    const float melanin = in.melanin * (1 + deviation * saturate(in.random_color));
    look.absorption += mix(kEumelanin, kPheomelanin, in.redness) * -logf(max(1 - melanin, 1e-4f));
  }
  return look;
}

struct ChiangHairIn {
  float3 weight;
  HairLook look;
  float coat, ior, tilt;
};

KERNEL_FN NoOutputs chiang_hair_bsdf(const ChiangHairIn& in, const ShadingPoint& point,
                                     Closures& closures) {
  const auto variance = [&](float roughness) {
    const float r = max(roughness, 0.001f);
    return max(square(r * (0.726f + 0.812f * r) + 3.7f * powf(r, 20)), closures.min_alpha);
  };
  const float along = clamp(in.look.roughness, 0.001f, 1.0f);
  const float around = clamp(in.look.radial_roughness, 0.001f, 1.0f);
  const float scale =
      sqrtf(kPi / 8) * (around * (0.265f + 1.194f * around) + 5.372f * powf(around, 22));
  const Strand strand = strand_at(point, point.true_normal);
  Lobe lobe =
      make_lobe(LobeKind::ChiangHair, kReflects | kRefracts | kTinted, in.weight, point.normal);
  lobe.shape = {variance(along), max(scale, closures.min_alpha), in.ior,
                pack_direction(strand.tangent)};
  lobe.color = with_w(in.look.absorption, strand.offset);
  lobe.tint = {variance(along * (1 - saturate(in.coat))), in.tilt, 0, 0};
  closures.add(lobe);
  return {};
}

struct HairSectionIn {
  float3 curve_normal;
  float aspect;
};

// An elliptic hair is narrower than its curve. Rays that pass beside it see no surface.
struct HairSection {
  float3 missed;
  float3 major_axis;
  float aspect, half_width;
};

KERNEL_FN HairSection hair_section(const HairSectionIn& in, const ShadingPoint& point) {
  const Strand strand = strand_at(point, point.normal);
  const float3 axis = frame_along(strand.tangent, point.incoming).y;
  return {splat(fabsf(strand.offset) >= 1 ? 1.0f : 0.0f), axis, in.aspect, 1};
}

KERNEL_FN HairSection stand_in(const HairSectionIn& in, const ShadingPoint& point) {
  return hair_section(in, point);
}

struct HuangHairIn {
  float3 weight;
  HairLook look;
  HairSection section;
  float reflection, transmission, second_reflection;
  float ior, tilt;
};

KERNEL_FN NoOutputs huang_hair_bsdf(const HuangHairIn& in, const ShadingPoint& point,
                                    Closures& closures) {
  const float3 orders = non_negative({in.reflection, in.transmission, in.second_reflection});
  if (is_zero(orders) || !is_zero(in.section.missed)) return {};
  const Strand strand = strand_at(point, point.normal);
  Lobe lobe = make_lobe(LobeKind::HuangHair, kReflects | kRefracts | kTinted, in.weight,
                        in.section.major_axis);
  lobe.shape = {max(clamp(in.look.roughness, 0.001f, 1.0f), closures.min_alpha),
                max(in.section.aspect, 1e-3f), max(in.ior, 1e-3f), pack_direction(strand.tangent)};
  lobe.color = with_w(in.look.absorption, pack_hair_span(strand.offset / in.section.half_width,
                                                         strand.reach / in.section.half_width));
  lobe.tint = with_w(orders, in.tilt);
  closures.add(lobe);
  return {};
}

}  // namespace kiln::kernel
