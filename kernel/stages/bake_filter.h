#pragma once

// Takes from the baked surface the lobes that the bake leaves out.

#include "kernel/closure/closures.h"
#include "kernel/data/bake.h"

namespace kiln::kernel {

// As in Cycles, glass stays while either of its sides is wanted, and a subsurface always does.
KERNEL_FN bool is_omitted(const BakeView& bake, const Lobe& lobe) {
  if (lobe.kind() == LobeKind::Subsurface || lobe.kind() == LobeKind::Portal) return false;
  if (is_diffuse(lobe)) return bake.omits(kNoDiffuse);
  if (lobe.is_principled_hair() || !lobe.has(kRefracts | kFlipped)) return bake.omits(kNoGlossy);
  const bool is_glass = lobe.has(kReflects) && !lobe.has(kFlipped);
  return bake.omits(kNoTransmission) && (!is_glass || bake.omits(kNoGlossy));
}

KERNEL_FN void drop_omitted_lobes(const BakeView& bake, Closures& closures) {
  uint32_t kept = 0;
  KERNEL_NO_UNROLL
  for (uint32_t i = 0; i < closures.count; ++i) {
    if (!is_omitted(bake, closures.lobes[i])) closures.lobes[kept++] = closures.lobes[i];
  }
  closures.count = kept;
}

}  // namespace kiln::kernel
