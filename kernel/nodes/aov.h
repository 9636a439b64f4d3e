#pragma once

#include "kernel/closure/closures.h"
#include "kernel/film/planes.h"
#include "kernel/nodes/node.h"

namespace kiln::kernel {

// Guards the nodes that only AOVs read.
KERNEL_FN ValueOut aovs_wanted(const NoInputs&, const ShadingPoint&, Closures& closures) {
  return {closures.film != nullptr ? 1.0f : 0.0f};
}

struct AovIn {
  float3 color;
  float value;
  uint32_t name;  // Its hash.
};

KERNEL_FN NoOutputs write_aov(const AovIn& in, const ShadingPoint&, Closures& closures) {
  if (closures.film == nullptr || closures.film_place == kNone) return {};
  const FilmView& film = *closures.film;
  KERNEL_NO_UNROLL
  for (uint32_t layer = 0; layer < film.aov_count; ++layer) {
    const AovKey key = load(film.aovs + layer);
    const float4 value = key.is_color != 0 ? with_w(in.color, 1) : float4{in.value, 0, 0, 0};
    if (key.name == in.name && is_finite(xyz(value)))
      atomic_add(sums_of(film, kAovs, closures.film_place, layer), value);
  }
  return {};
}

}  // namespace kiln::kernel
