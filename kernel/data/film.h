#pragma once

#include "kernel/base/vector.h"

namespace kiln::kernel {

// PASS(identifier, Blender's name, channels)
#define KILN_PASSES(PASS)                   \
  PASS(kCombined, "Combined", 4)            \
  PASS(kGuideAlbedo, "Denoising Albedo", 3) \
  PASS(kGuideNormal, "Denoising Normal", 3)

enum Pass : uint32_t {
#define KILN_PASS_IDENTIFIER(identifier, ...) identifier,
  KILN_PASSES(KILN_PASS_IDENTIFIER)
#undef KILN_PASS_IDENTIFIER
      kPassCount
};

// One tile's sums over its samples. Combined sums transparency, not alpha, in w.
struct FilmView {
  float4* passes[kPassCount];  // Null when a pass is off.
  uint32_t x, y, width, height;
};

}  // namespace kiln::kernel
