#pragma once

#include "kernel/closure/diffuse.h"
#include "kernel/closure/microfacet.h"
#include "kernel/closure/sheen.h"

namespace kiln::kernel {

KERNEL_FN LobeValue evaluate_lobe(const Lobe& lobe, float3 incoming, float3 outgoing) {
  switch (lobe.kind()) {
    case LobeKind::Microfacet: return evaluate_microfacet(lobe, incoming, outgoing);
    case LobeKind::OrenNayar: return evaluate_oren_nayar(lobe, incoming, outgoing);
    case LobeKind::Sheen: return evaluate_sheen(lobe, incoming, outgoing);
    case LobeKind::Velvet: return evaluate_velvet(lobe, incoming, outgoing);
    default: break;
  }
  const float cosine = dot(lobe.orientation.normal, outgoing);
  const float density =
      max(lobe.kind() == LobeKind::Translucent ? -cosine : cosine, 0.0f) * kInversePi;
  return {splat(density), density};
}

KERNEL_FN LobeSample sample_lobe(const Lobe& lobe, float3 incoming, float3 random) {
  const LobeKind kind = lobe.kind();
  if (kind == LobeKind::Microfacet) return sample_microfacet(lobe, incoming, random);
  const float2 square = {random.x, random.y};
  if (kind == LobeKind::Sheen)
    return {sample_sheen(lobe, incoming, square), kDiffuseRay | kReflected, {}};
  const float3 local =
      kind == LobeKind::Velvet ? sample_cone(1, square) : sample_cosine_hemisphere(square);
  const float3 direction = frame_around(lobe.orientation.normal).to_world(local);
  if (kind == LobeKind::Translucent) return {-direction, kDiffuseRay | kTransmissionRay, {}};
  return {direction, kDiffuseRay | kReflected, {}};
}

// The kinds of ray that a light must be visible to for this lobe to see it.
KERNEL_FN uint32_t lobe_visibility(const Lobe& lobe) {
  if (lobe.kind() != LobeKind::Microfacet) return kDiffuseRay;
  return (lobe.has(kReflects) ? kGlossyRay : 0U) | (lobe.has(kRefracts) ? kTransmissionRay : 0U);
}

}  // namespace kiln::kernel
