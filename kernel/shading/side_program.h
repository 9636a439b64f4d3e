#pragma once

// Programs that make no lobes: those for emission, shadows and volumes.

#include "kernel/shading/interpreter.h"

namespace kiln::kernel {

struct SideProgram {
  uint32_t start;
  Counters* counters;
  Medium* medium = nullptr;
  const FilmView* film = nullptr;  // Where AOVs are wanted.
  uint32_t film_place = 0;
};

struct SideResult {
  float3 emission, transparency;
};

template <ShadingVariant kVariant>
KERNEL_FN SideResult interpret(const SideProgram& program, const ShadingPoint& point) {
  Closures closures;
  closures.medium = program.medium;
  closures.film = program.film;
  closures.film_place = program.film_place;
  run_program<kVariant>(program.start, point, closures, program.counters);
  return {closures.emission, closures.transparency};
}

// The whole interpreter is slow to compile, so all its callers share one copy.
KERNEL_OUTLINED SideResult interpret_any(SideProgram program, const ShadingPoint& point) {
  return interpret<ShadingVariant::Usual>(program, point);
}

template <ShadingVariant kVariant>
KERNEL_FN SideResult run_side_program(const SideProgram& program, const ShadingPoint& point) {
  if constexpr (kVariant == ShadingVariant::Plain)
    return interpret<kVariant>(program, point);
  else
    return interpret_any(program, point);
}

}  // namespace kiln::kernel
