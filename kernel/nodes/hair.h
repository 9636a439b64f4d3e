#pragma once

// The Hair and Principled Hair BSDFs.

#include "kernel/closure/huang_hair.h"
#include "kernel/geometry/curve.h"
#include "kernel/nodes/bsdf.h"

namespace kiln::kernel {

struct Strand {
  float3 tangent;
  float3 simple_tangent;  // The Hair BSDF's.
  float reach;            // Of a camera ray's pixel to each side, in radii.

  KERNEL_FN float3 across(const ShadingPoint& point) const {
    return frame_along(tangent, point.incoming).y;
  }

  // From the axis: -1 to 1.
  KERNEL_FN float offset(float3 normal, const ShadingPoint& point) const {
    return clamp(-dot(normal, across(point)), -1.0f, 1.0f);
  }
};

// On a mesh, hair runs along an edge of each triangle, as in Cycles.
KERNEL_FN Strand hair_strand(const NoInputs&, const ShadingPoint& point) {
  if (point.on_curve()) {
    const CurvePoint curve = curve_at(point);
    const bool is_seen = (point.path_flags & kCameraRay) != 0;
    return {curve.tangent, curve.tangent,
            is_seen ? point.footprint / max(2 * curve.radius, 1e-20f) : 1.0f};
  }
  constexpr float3 kUp = {0, 0, 1};
  if (!point.on_triangle()) return {kUp, kUp, 1};
  const WorldTriangle triangle = world_triangle(point);
  return {normalize_or(point.backfacing ? -triangle.edge_u : triangle.edge_u, kUp), triangle.edge_v,
          1};
}

NODE_MENU(HairComponent, Reflection, Transmission);
struct SimpleHairIn {
  float3 weight, color, tangent;
  Strand strand;
  Switch has_tangent;
  float tilt, roughness_along, roughness_around;
  HairComponent component;
};

KERNEL_FN NoOutputs simple_hair_bsdf(const SimpleHairIn& in, const ShadingPoint& point,
                                     Closures& closures) {
  const float3 tangent = in.has_tangent.on != 0 ? in.tangent : in.strand.simple_tangent;
  Lobe lobe = make_lobe(LobeKind::SimpleHair,
                        in.component == HairComponent::Reflection ? kReflects : kRefracts,
                        in.weight * in.color, specular_normal(point.normal, point));
  lobe.shape = {clamp(in.roughness_along, 0.001f, 1.0f), clamp(in.roughness_around, 0.001f, 1.0f),
                1, pack_direction(tangent)};
  lobe.color.x = in.has_tangent.on != 0 || point.on_curve() ? -in.tilt : 0.0f;
  closures.add(lobe);
  return {};
}

NODE_MENU(HairColoring, COLOR, MELANIN, ABSORPTION);
struct HairParametersIn {
  float3 color, tint, absorption;
  float melanin, redness;
  float roughness, radial_roughness;
  float random, random_color, random_roughness;
  HairColoring coloring;
};

struct HairParameters {
  float3 absorption;
  float roughness, radial_roughness;
};

KERNEL_FN float3 absorption_for_color(float3 color, float radial_roughness) {
  const float scale = color_depth(radial_roughness);
  const float3 least = max(color, splat(1e-30f));
  const float3 root = float3{logf(least.x), logf(least.y), logf(least.z)} / scale;
  return root * root;
}

KERNEL_FN HairParameters hair_parameters(const HairParametersIn& in) {
  const float deviation = 2 * in.random - 1;
  const float roughening = 1 + deviation * in.random_roughness;
  HairParameters parameters = {in.absorption, in.roughness * roughening,
                               in.radial_roughness * roughening};
  if (in.coloring == HairColoring::ABSORPTION) return parameters;
  const bool pigmented = in.coloring == HairColoring::MELANIN;
  parameters.absorption =
      absorption_for_color(pigmented ? in.tint : in.color, parameters.radial_roughness);
  if (pigmented) {
    constexpr float3 kEumelanin = {0.506f, 0.841f, 1.653f};
    constexpr float3 kPheomelanin = {0.343f, 0.733f, 1.924f};
    const float melanin = in.melanin * (1 + deviation * saturate(in.random_color));
    parameters.absorption +=
        mix(kEumelanin, kPheomelanin, in.redness) * -logf(max(1 - melanin, 1e-4f));
  }
  return parameters;
}

struct ChiangHairIn {
  float3 weight;
  Strand strand;
  HairParameters parameters;
  float coat, ior, tilt;
};

KERNEL_FN NoOutputs chiang_hair_bsdf(const ChiangHairIn& in, const ShadingPoint& point,
                                     Closures& closures) {
  const auto variance = [&](float roughness) {
    const float r = max(roughness, 0.001f);
    return max(square(r * (0.726f + 0.812f * r) + 3.7f * powf(r, 20)), closures.min_alpha);
  };
  const float along = clamp(in.parameters.roughness, 0.001f, 1.0f);
  const float around = clamp(in.parameters.radial_roughness, 0.001f, 1.0f);
  const float scale =
      sqrtf(kPi / 8) * (around * (0.265f + 1.194f * around) + 5.372f * powf(around, 22));
  const Strand& strand = in.strand;
  Lobe lobe = make_lobe(LobeKind::ChiangHair, kReflects | kRefracts | kTinted, in.weight,
                        strand.across(point));
  lobe.shape = {variance(along), max(scale, closures.min_alpha), in.ior,
                pack_direction(strand.tangent)};
  lobe.color = with_w(in.parameters.absorption, strand.offset(point.true_normal, point));
  lobe.tint = {variance(along * (1 - saturate(in.coat))), in.tilt, 0, 0};
  closures.add(lobe);
  return {};
}

struct HuangHairIn {
  float3 weight;
  Strand strand;
  HairParameters parameters;
  float3 curve_normal;  // Zero where the curves have none. Cycles never turns it with them.
  float aspect;
  float reflection, transmission, second_reflection;
  float ior, tilt;
};

// Without a normal, any axis will do that turns smoothly along the hair. This one is Cycles'.
KERNEL_FN float3 major_axis(const Strand& strand, float3 curve_normal) {
  const float3 tangent = strand.tangent;
  const float3 normal =
      is_zero(curve_normal) ? cross(tangent, cross(splat(1), tangent)) : curve_normal;
  return frame_along(tangent, normal).x;
}

KERNEL_FN NoOutputs huang_hair_bsdf(const HuangHairIn& in, const ShadingPoint& point,
                                    Closures& closures) {
  const float3 orders = non_negative({in.reflection, in.transmission, in.second_reflection});
  if (is_zero(orders)) return {};
  const Strand& strand = in.strand;
  const float offset = strand.offset(point.normal, point);
  float aspect = max(in.aspect, 1e-3f);
  float3 axis = strand.across(point);
  float half_width = 1;
  if (aspect != 1 && point.on_curve()) {
    aspect = min(aspect, 1 / aspect);
    axis = major_axis(strand, in.curve_normal);
    half_width = EllipticFiber{aspect, 0}.half_width(
        frame_along(strand.tangent, axis).to_local(point.incoming));
  }
  // An elliptic hair is narrower than its curve, and paths pass beside it. Cycles' shadows do not.
  if (fabsf(offset) >= half_width) return transparent_bsdf({in.weight, splat(1)}, closures);

  Lobe lobe = make_lobe(LobeKind::HuangHair, kReflects | kRefracts | kTinted, in.weight, axis);
  lobe.shape = {max(clamp(in.parameters.roughness, 0.001f, 1.0f), closures.min_alpha), aspect,
                max(in.ior, 1e-3f), pack_direction(strand.tangent)};
  lobe.color = with_w(in.parameters.absorption,
                      pack_hair_span(offset / half_width, strand.reach / half_width));
  lobe.tint = with_w(orders, in.tilt);
  closures.add(lobe);
  return {};
}

}  // namespace kiln::kernel
