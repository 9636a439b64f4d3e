#pragma once

// Evaluates and samples a lobe of any kind, by calling the code for that kind.

#include "kernel/closure/diffuse.h"
#include "kernel/closure/microfacet.h"
#include "kernel/closure/rare_lobe.h"
#include "kernel/closure/sheen.h"

namespace kiln::kernel {

template <bool kRare = false>
KERNEL_FN LobeValue evaluate_lobe(const Lobe& lobe, float3 incoming, float3 outgoing,
                                  LobeContext context = {}) {
  if constexpr (kRare) {
    if (lobe.is_rare()) return evaluate_rare_lobe(lobe, incoming, outgoing, context);
    if (lobe.has(kFlipped)) outgoing = -reflect(outgoing, lobe.orientation.normal);
  }
  switch (lobe.kind()) {
    case LobeKind::Microfacet:
      return evaluate_microfacet<kRare>(lobe, incoming, outgoing, context.tables);
    case LobeKind::OrenNayar: return evaluate_oren_nayar(lobe, incoming, outgoing);
    case LobeKind::Sheen: return evaluate_sheen(lobe, incoming, outgoing);
    case LobeKind::Velvet: return evaluate_velvet(lobe, incoming, outgoing);
    case LobeKind::Subsurface: return {};
    default: break;
  }
  const float cosine = dot(lobe.orientation.normal, outgoing);
  const float density =
      max(lobe.kind() == LobeKind::Translucent ? -cosine : cosine, 0.0f) * kInversePi;
  return {splat(density), density};
}

KERNEL_FN LobeSample sample_diffuse_lobe(const Lobe& lobe, float3 incoming, float2 random) {
  const LobeKind kind = lobe.kind();
  if (kind == LobeKind::Sheen)
    return {sample_sheen(lobe, incoming, random), kDiffuseRay | kReflected, {}};
  const float3 local =
      kind == LobeKind::Velvet ? sample_cone(1, random) : sample_cosine_hemisphere(random);
  const float3 direction = frame_around(lobe.orientation.normal).to_world(local);
  if (kind == LobeKind::Translucent) return {-direction, kDiffuseRay | kTransmissionRay, {}};
  return {direction, kDiffuseRay | kReflected, {}};
}

template <bool kRare = false>
KERNEL_FN LobeSample sample_lobe(const Lobe& lobe, float3 incoming, float3 random,
                                 LobeContext context = {}) {
  if constexpr (kRare) {
    if (lobe.is_rare()) return sample_rare_lobe(lobe, incoming, random, context);
  }
  LobeSample sample = lobe.kind() == LobeKind::Microfacet
                          ? sample_microfacet<kRare>(lobe, incoming, random, context.tables)
                          : sample_diffuse_lobe(lobe, incoming, {random.x, random.y});
  if (kRare && lobe.has(kFlipped) && sample.flags != 0) {
    sample.direction = -reflect(sample.direction, lobe.orientation.normal);
    sample.flags ^= kReflected | kTransmissionRay;
  }
  return sample;
}

// Its samples carry their value, which evaluate_lobe() would not find again.
KERNEL_FN bool has_own_value(const Lobe& lobe) {
  return lobe.kind() == LobeKind::SimpleHair || lobe.kind() == LobeKind::HuangHair;
}

// Whether light samples can find it.
template <bool kRare>
KERNEL_FN bool is_rough(const Lobe& lobe) {
  if (kRare && lobe.kind() == LobeKind::Portal) return false;
  if (kRare && lobe.kind() == LobeKind::Ashikhmin) return !is_phong_mirror(lobe);
  return lobe.kind() != LobeKind::Microfacet || !distribution_of(lobe).is_mirror();
}

// The kinds of ray that a light must be visible to for this lobe to see it.
template <bool kRare = true>
KERNEL_FN uint32_t lobe_visibility(const Lobe& lobe) {
  if (is_diffuse(lobe)) return kDiffuseRay;
  if (kRare && lobe.has(kFlipped)) return kTransmissionRay;
  if (kRare && lobe.is_principled_hair()) return kGlossyRay;
  return (lobe.has(kReflects) ? kGlossyRay : 0U) | (lobe.has(kRefracts) ? kTransmissionRay : 0U);
}

}  // namespace kiln::kernel
