#pragma once

// Each operation as an entry point that nothing launches. Its body is a fragment of PTX, which
// reads its inputs from wires and writes its outputs to them.

#include "kernel/shading/interpreter.h"
#include "kernel/shading/wires.h"

namespace kiln::kernel {

template <uint32_t kCount, uint32_t kIndex = 0>
KERNEL_FN void receive_inputs(WordArray<kCount>& in) {
  asm("mov.b32 %0, %%in%1;" : "=r"(in.at[kIndex]) : "n"(kIndex));
  if constexpr (kIndex + 1 < kCount) receive_inputs<kCount, kIndex + 1>(in);
}

template <uint32_t kCount, uint32_t kIndex = 0>
KERNEL_FN void send_outputs(const WordArray<kCount>& out) {
  asm volatile("mov.b32 %%out%1, %0;" ::"r"(out.at[kIndex]), "n"(kIndex));
  if constexpr (kIndex + 1 < kCount) send_outputs<kCount, kIndex + 1>(out);
}

template <auto kFunction>
KERNEL_FN void run_fragment() {
  constexpr bool kHasEffects = !IsPure<kFunction> && !ReadsPoint<kFunction>;
  ShadingPoint point = {*reinterpret_cast<const SceneView*>(KILN_RECEIVE_WIDE(scene))};
  Medium medium;
  Closures closures;
  KILN_POINT_WIRES(KILN_RECEIVE_FIXED)
  KILN_OPTIONAL_WIRES(KILN_RECEIVE_FIXED)
  KILN_RECEIVE_FIXED(time, point.time)
  if constexpr (kHasEffects) {
    closures.lobes = static_cast<Lobe*>(__cvta_local_to_generic(KILN_RECEIVE_WIDE(lobes)));
    closures.medium = &medium;
    closures.film = reinterpret_cast<const FilmView*>(KILN_RECEIVE_WIDE(film));
    closures.path.tables = point.scene.energy;
    closures.path.counters = reinterpret_cast<Counters*>(KILN_RECEIVE_WIDE(counters));
    KILN_LIGHT_WIRES(KILN_RECEIVE)
    KILN_LOBE_WIRES(KILN_RECEIVE)
    KILN_MEDIUM_WIRES(KILN_RECEIVE)
  }
  WordArray<Signature<decltype(kFunction)>::kInWords> in;
  receive_inputs(in);
  send_outputs(call_on_words<kFunction>(in, point, closures));
  if constexpr (kHasEffects) {
    KILN_LIGHT_WIRES(KILN_SEND)
    KILN_LOBE_WIRES(KILN_SEND)
    KILN_MEDIUM_WIRES(KILN_SEND)
  }
}

template <auto kFunction>
KERNEL_FN void run_stand_in_fragment() {
  if constexpr (HasStandIn<kFunction>) run_fragment<&call_stand_in<kFunction>>();
}

#define KILN_STAND_IN_Plain(function)
#define KILN_STAND_IN_Usual(function)
#define KILN_STAND_IN_Full(function) \
  extern "C" __global__ void stand_in_##function() { run_stand_in_fragment<&function>(); }
#define OPERATION(function, variant)                                               \
  extern "C" __global__ void operation_##function() { run_fragment<&function>(); } \
  KILN_STAND_IN_##variant(function)
#include "kernel/nodes/operations.def"

}  // namespace kiln::kernel
