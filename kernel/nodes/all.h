#pragma once

// The opcodes of all shader operations, and one way to call any of them.

#define KILN_NODE_HEADERS
#include "kernel/nodes/list.def"
#undef KILN_NODE_HEADERS

namespace kiln::kernel {

enum class Opcode : uint32_t {
  kBeforeNodes = kFirstNodeOpcode - 1,
#define OPERATION(function, variant) function,
#include "kernel/nodes/operations.def"
};

template <auto kFunction>
using InputsOf = typename Signature<decltype(kFunction)>::In;
template <auto kFunction>
using OutputsOf = typename Signature<decltype(kFunction)>::Out;

// NVRTC would put a variable template into every kernel, once for each operation.
template <auto kFunction>
concept IsPure = requires(InputsOf<kFunction> in) { kFunction(in); };
template <auto kFunction>
concept IsPureEffect = requires(InputsOf<kFunction> in, Closures& out) { kFunction(in, out); };
template <auto kFunction>
concept ReadsPoint =
    requires(InputsOf<kFunction> in, const ShadingPoint& point) { kFunction(in, point); };

template <auto kFunction>
concept HasStandIn =
    requires(InputsOf<kFunction> in, const ShadingPoint& point) { stand_in(in, point); };

template <auto kFunction>
KERNEL_FN OutputsOf<kFunction> call_stand_in(const InputsOf<kFunction>& in,
                                             const ShadingPoint& point) {
  return stand_in(in, point);
}

template <auto kFunction>
KERNEL_FN OutputsOf<kFunction> call_node(const InputsOf<kFunction>& in, const ShadingPoint& point,
                                         Closures& closures) {
  if constexpr (IsPure<kFunction>) {
    return kFunction(in);
  } else if constexpr (IsPureEffect<kFunction>) {
    return kFunction(in, closures);
  } else if constexpr (ReadsPoint<kFunction>) {
    return kFunction(in, point);
  } else {
    return kFunction(in, point, closures);
  }
}

}  // namespace kiln::kernel
