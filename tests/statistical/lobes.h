#pragma once

// Lobes to test, on a surface that faces +Z.

#include "engine/tables/tables.h"
#include "kernel/closure/any_lobe.h"
#include "tests/statistical/chi_square.h"

namespace kiln::kernel {

inline float3 view_at(float cosine) {
  return {sine_from_cosine(cosine) * 0.8f, sine_from_cosine(cosine) * 0.6f, cosine};
}

inline Lobe white(LobeKind kind, uint32_t flags = 0, Lobe::Shape shape = {0, 0, 1, 0}) {
  return {{splat(1), 1},
          {{0, 0, 1}, lobe_type(kind, flags)},
          shape,
          with_w(splat(ior_to_f0(shape.ior)), 0),
          {}};
}

inline LobeValue value_of(const Lobe& lobe, float3 view, float3 direction, uint32_t noise = 0) {
  return evaluate_lobe<true>(lobe, view, direction, {&energy_tables(), noise});
}

inline LobeSample sample_of(const Lobe& lobe, float3 view, Random& random) {
  return sample_lobe<true>(lobe, view, random.cube(), {&energy_tables(), as_uint(random.next())});
}

inline std::optional<float3> direction_of(const LobeSample& sample) {
  return sample.flags != 0 ? std::optional(sample.direction) : std::nullopt;
}

// Of the red channel.
inline double sampled_albedo(const Lobe& lobe, float3 view) {
  constexpr int kSamples = 200000;
  Random random(2);
  double total = 0;
  for (int i = 0; i < kSamples; ++i) {
    const LobeSample sample = sample_of(lobe, view, random);
    if (sample.flags == 0) continue;
    const LobeValue found = (sample.flags & kSingular) != 0 || has_own_value(lobe)
                                ? sample.singular
                                : value_of(lobe, view, sample.direction);
    if (found.pdf > 0) total += found.value.x / found.pdf;
  }
  return total / kSamples;
}

}  // namespace kiln::kernel
