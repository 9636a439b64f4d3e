#pragma once

// Takes the interpreter's place in a hollow kernel: one with a gap for generated programs.

#include "kernel/shading/wires.h"

namespace kiln::kernel {

// A wire that is not sent holds zero. So what a kernel never has is never sent, and the programs
// lose their code for it.
#define KILN_SEND_UNLESS_ZERO(wire, value) \
  if (to_word(value) != 0) KILN_SEND(wire, value)

KERNEL_FN void run_generated(const CodeBlock* code, const ShadingPoint& point, Closures& closures) {
  asm volatile("// kiln: wires");
  KILN_SEND(topology, topology_of(code))
  KILN_SEND_WIDE(code, __cvta_generic_to_global(code))
  KILN_SEND_WIDE(scene, &point.scene)
  KILN_POINT_WIRES(KILN_SEND)
  KILN_OPTIONAL_WIRES(KILN_SEND_UNLESS_ZERO)
  if (point.moves) KILN_SEND(time, point.time)
  if (closures.film != nullptr) KILN_SEND_WIDE(film, closures.film)
  if (closures.path.counters != nullptr) KILN_SEND_WIDE(counters, closures.path.counters)
  KILN_LIGHT_WIRES(KILN_SEND_UNLESS_ZERO)
  if (closures.lobes != nullptr) {
    KILN_SEND_WIDE(lobes, __cvta_generic_to_local(closures.lobes))
    KILN_LOBE_WIRES(KILN_SEND)
  }
  if (closures.medium != nullptr) {
    const Medium& medium = *closures.medium;
    KILN_MEDIUM_WIRES(KILN_SEND)
  }

  asm volatile("// kiln: programs" ::: "memory");

  KILN_LIGHT_WIRES(KILN_RECEIVE)
  if (closures.lobes != nullptr) {
    KILN_LOBE_WIRES(KILN_RECEIVE)
  }
  if (closures.medium != nullptr) {
    Medium& medium = *closures.medium;
    KILN_MEDIUM_WIRES(KILN_RECEIVE)
  }
}

}  // namespace kiln::kernel
