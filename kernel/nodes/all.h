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

template <auto kFunction>
constexpr bool kIsPure = requires(InputsOf<kFunction> in) { kFunction(in); };
template <auto kFunction>
constexpr bool kIsPureEffect =
    requires(InputsOf<kFunction> in, Closures& out) { kFunction(in, out); };
template <auto kFunction>
constexpr bool kReadsPoint =
    requires(InputsOf<kFunction> in, const ShadingPoint& point) { kFunction(in, point); };

template <auto kFunction>
constexpr bool kHasStandIn =
    requires(InputsOf<kFunction> in, const ShadingPoint& point) { stand_in(in, point); };

template <auto kFunction>
KERNEL_FN OutputsOf<kFunction> call_stand_in(const InputsOf<kFunction>& in,
                                             const ShadingPoint& point) {
  return stand_in(in, point);
}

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
