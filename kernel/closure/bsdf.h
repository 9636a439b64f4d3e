#pragma once

// All lobes of a point together, sampled as a mixture.

#include "kernel/closure/albedo.h"
#include "kernel/closure/any_lobe.h"
#include "kernel/closure/closures.h"
#include "kernel/closure/shading_normal.h"
#include "kernel/data/behaviours.h"

namespace kiln::kernel {

// The density that stands for a mirror's, so that it compares with rough lobes' as in Cycles.
constexpr float kSingularPdf = 1e6f;

template <bool kFull, bool kRare = kFull>
struct Bsdf {
  const Closures& closures;
  float3 incoming;
  bool softens_bump;
  bool chiang_bump;
  float terminator_frequency;
  float total_weight;  // Of the lobes and the transparency.
  bool has_rough_lobe = false;
  bool transmits = false;
  bool on_curve = false;  // Bumps then cast no shadow.

  KERNEL_FN Bsdf(const Closures& source, float3 view, bool bump_correction,
                 BlenderVersion blender_version, float frequency)
      : closures(source),
        incoming(view),
        softens_bump(bump_correction),
        chiang_bump(blender_version.has(Behaviour::ChiangBumpShadowing)),
        terminator_frequency(frequency),
        total_weight(transparent_weight()) {
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < closures.count; ++i) {
      const Lobe& lobe = closures.lobes[i];
      total_weight += lobe.share.sample_weight;
      if (kRare && lobe.kind() == LobeKind::Subsurface) continue;
      has_rough_lobe |= is_rough<kRare>(lobe);
      transmits |= lobe.has(kRare ? kRefracts | kFlipped : kRefracts);
    }
  }

  KERNEL_FN float transparent_weight() const { return fabsf(average(closures.transparency)); }

  // `visibility` is the light's. `sampled` is the lobe that chose the direction, if one did,
  // and `own` is its sample's `singular`. The full variant adds to `parts` what is diffuse or
  // glossy.
  KERNEL_FN LobeValue evaluate(float3 outgoing, uint32_t visibility, uint32_t sampled,
                               ByKind& parts, LobeValue own = {}) const {
    LobeValue total = {};
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < closures.count; ++i) {
      const Lobe& lobe = closures.lobes[i];
      const LobeValue term = kRare && i == sampled && has_own_value(lobe)
                                 ? own
                                 : evaluate_lobe<kRare>(lobe, incoming, outgoing, context());
      if (!(term.pdf > 0)) continue;
      const float shadow = bump_shadow(lobe, outgoing, i == sampled);
      if (shadow == 0 && !chiang_bump && i != sampled) continue;
      total.pdf += term.pdf * lobe.share.sample_weight;
      if ((lobe_visibility<kRare>(lobe) & visibility) == 0) continue;
      const float3 value = term.value * lobe.share.weight * (shadow * shift(lobe, outgoing));
      total.value += value;
      if (kFull && is_diffuse(lobe)) parts.diffuse += value;
      if (kFull && !is_diffuse(lobe) && !passes_as_transmission(lobe, outgoing))
        parts.glossy += value;
    }
    total.pdf /= total_weight;
    return total;
  }

  // A lobe's index, or closures.count for the transparency.
  KERNEL_FN uint32_t pick(float& random) const {
    float left = random * total_weight;
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < closures.count; ++i) {
      const float weight = closures.lobes[i].share.sample_weight;
      if (left < weight || (i + 1 == closures.count && transparent_weight() == 0)) {
        random = min(left / weight, kBelowOne);
        return i;
      }
      left -= weight;
    }
    return closures.count;
  }

  // Without flags if the direction is on the wrong side of the surface. Hair has no sides.
  KERNEL_FN LobeSample sample(uint32_t index, float3 random, float3 true_normal) const {
    const Lobe& lobe = closures.lobes[index];
    LobeSample drawn = sample_lobe<kRare>(lobe, incoming, random, context());
    const bool transmitted = (drawn.flags & kTransmissionRay) != 0;
    if ((dot(drawn.direction, true_normal) < 0) != transmitted && !(kRare && lobe.is_hair()))
      drawn.flags = 0;
    return drawn;
  }

  KERNEL_FN LobeValue singular_value(uint32_t index, const LobeSample& sample) const {
    const Lobe& lobe = closures.lobes[index];
    return {
        sample.singular.value * lobe.share.weight * (kSingularPdf * shift(lobe, sample.direction)),
        sample.singular.pdf * kSingularPdf * lobe.share.sample_weight / total_weight};
  }

 private:
  KERNEL_FN LobeContext context() const { return {closures.path.tables, closures.noise}; }

  KERNEL_FN float bump_shadow(const Lobe& lobe, float3 outgoing, bool sampled) const {
    const float3 bumped = lobe.orientation.normal;
    if (dot(bumped, closures.normal) > 0.999999f || (kFull && on_curve)) return 1;
    const bool diffuse = is_diffuse(lobe);
    if (!diffuse && (chiang_bump || sampled)) return 1;
    if (chiang_bump) return bump_shadow_chiang(closures.normal, bumped, outgoing, softens_bump);
    return bump_shadow_conty(closures.normal, bumped, outgoing, softens_bump && diffuse);
  }

  KERNEL_FN float shift(const Lobe& lobe, float3 outgoing) const {
    if (terminator_frequency <= 1) return 1;
    return terminator_shift(dot(lobe.orientation.normal, outgoing), terminator_frequency);
  }
};

}  // namespace kiln::kernel
