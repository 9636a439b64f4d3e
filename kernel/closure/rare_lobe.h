#pragma once

// The kinds of lobe that only shade_surface_full has. They are outlined, so that they take no
// registers from the common ones.

#include "kernel/closure/ashikhmin.h"
#include "kernel/closure/chiang_hair.h"
#include "kernel/closure/huang_hair.h"
#include "kernel/closure/simple_hair.h"
#include "kernel/closure/toon.h"

namespace kiln::kernel {

KERNEL_OUTLINED LobeValue evaluate_rare_lobe(const Lobe& lobe, float3 incoming, float3 outgoing,
                                             LobeContext context) {
  switch (lobe.kind()) {
    case LobeKind::Ashikhmin: return evaluate_ashikhmin(lobe, incoming, outgoing);
    case LobeKind::DiffuseToon:
    case LobeKind::GlossyToon: return evaluate_toon(lobe, incoming, outgoing);
    case LobeKind::SimpleHair: return SimpleHair(lobe, incoming).evaluate(outgoing);
    case LobeKind::ChiangHair: return ChiangHair(lobe, incoming).evaluate(outgoing);
    case LobeKind::HuangHair:
      return HuangHair(lobe, incoming, *context.tables, context.noise).evaluate(outgoing);
    default: return {};
  }
}

KERNEL_OUTLINED LobeSample sample_rare_lobe(const Lobe& lobe, float3 incoming, float3 random,
                                            LobeContext context) {
  const float2 square = {random.x, random.y};
  switch (lobe.kind()) {
    case LobeKind::Ashikhmin: return sample_ashikhmin(lobe, incoming, square);
    case LobeKind::DiffuseToon:
    case LobeKind::GlossyToon: return sample_toon(lobe, incoming, square);
    case LobeKind::SimpleHair: return SimpleHair(lobe, incoming).sample(square);
    case LobeKind::ChiangHair: return ChiangHair(lobe, incoming).sample(random);
    case LobeKind::HuangHair:
      return HuangHair(lobe, incoming, *context.tables, ~context.noise).sample(random);
    default: return {};
  }
}

}  // namespace kiln::kernel
