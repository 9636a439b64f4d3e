#pragma once

#include "kernel/nodes/box_projection.h"
#include "kernel/nodes/bsdf.h"
#include "kernel/nodes/bump.h"
#include "kernel/nodes/color.h"
#include "kernel/nodes/gabor.h"
#include "kernel/nodes/geometry.h"
#include "kernel/nodes/ies.h"
#include "kernel/nodes/image.h"
#include "kernel/nodes/integer_math.h"
#include "kernel/nodes/map_range.h"
#include "kernel/nodes/mapping.h"
#include "kernel/nodes/math.h"
#include "kernel/nodes/measures.h"
#include "kernel/nodes/mix.h"
#include "kernel/nodes/noise.h"
#include "kernel/nodes/patterns.h"
#include "kernel/nodes/plumbing.h"
#include "kernel/nodes/principled.h"
#include "kernel/nodes/radial_tiling.h"
#include "kernel/nodes/ramp.h"
#include "kernel/nodes/scene_info.h"
#include "kernel/nodes/sky.h"
#include "kernel/nodes/spaces.h"
#include "kernel/nodes/spectrum.h"
#include "kernel/nodes/vector_math.h"
#include "kernel/nodes/voronoi.h"

namespace kiln::kernel {

enum class Opcode : uint32_t {
  kBeforeNodes = kFirstNodeOpcode - 1,
#define OPERATION(function) function,
#include "kernel/nodes/operations.def"
};

// Shaders, images and what they read: enough for many scenes, and little to compile.
constexpr bool is_plain(Opcode opcode) {
  return opcode < Opcode::noise_texture || opcode == Opcode::mapping;
}

template <auto kFunction>
using InputsOf = typename Signature<decltype(kFunction)>::In;
template <auto kFunction>
using OutputsOf = typename Signature<decltype(kFunction)>::Out;

template <auto kFunction>
constexpr bool kIsPure = requires(InputsOf<kFunction> in) { kFunction(in); };
template <auto kFunction>
constexpr bool kIsPureEffect =
    requires(InputsOf<kFunction> in, Closures& out) { kFunction(in, out); };
template <auto kFunction>
constexpr bool kReadsPoint =
    requires(InputsOf<kFunction> in, const ShadingPoint& point) { kFunction(in, point); };

template <auto kFunction>
KERNEL_FN OutputsOf<kFunction> call_node(const InputsOf<kFunction>& in, const ShadingPoint& point,
                                         Closures& closures) {
  if constexpr (kIsPure<kFunction>) {
    return kFunction(in);
  } else if constexpr (kIsPureEffect<kFunction>) {
    return kFunction(in, closures);
  } else if constexpr (kReadsPoint<kFunction>) {
    return kFunction(in, point);
  } else {
    return kFunction(in, point, closures);
  }
}

}  // namespace kiln::kernel
