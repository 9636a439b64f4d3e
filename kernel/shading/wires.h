#pragma once

// Generated materials are spliced from pieces of PTX that were compiled apart. The pieces hand each
// other values in registers with fixed names, the wires, so a seam costs no call and no memory.

#include "kernel/closure/closures.h"
#include "kernel/closure/phase.h"
#include "kernel/geometry/surface.h"

namespace kiln::kernel {

template <typename T>
KERNEL_FN uint32_t to_word(T value) {
  if constexpr (sizeof(T) == 4)
    return bit_cast<uint32_t>(value);
  else
    return uint32_t(value);
}

template <typename T>
KERNEL_FN void from_word(uint32_t word, T& value) {
  if constexpr (sizeof(T) == 4)
    value = bit_cast<T>(word);
  else
    value = T(word);
}

#define KILN_SEND(wire, value) asm volatile("mov.b32 %%kiln_" #wire ", %0;" ::"r"(to_word(value)));
#define KILN_SEND_WIDE(wire, value) \
  asm volatile("mov.b64 %%kiln_wide_" #wire ", %0;" ::"l"(uint64_t(value)));

#define KILN_RECEIVE_AS(qualifier, wire, value)                  \
  {                                                              \
    uint32_t word;                                               \
    asm qualifier("mov.b32 %0, %%kiln_" #wire ";" : "=r"(word)); \
    from_word(word, value);                                      \
  }
// The compiler may move or drop the read of a wire that no program changes.
#define KILN_RECEIVE_FIXED(wire, value) KILN_RECEIVE_AS(, wire, value)
#define KILN_RECEIVE(wire, value) KILN_RECEIVE_AS(volatile, wire, value)
#define KILN_RECEIVE_WIDE(wire)                              \
  [] {                                                       \
    uint64_t words;                                          \
    asm("mov.b64 %0, %%kiln_wide_" #wire ";" : "=l"(words)); \
    return words;                                            \
  }()

#define KILN_VECTOR_WIRES(F, wire, value) \
  F(wire##_x, value.x) F(wire##_y, value.y) F(wire##_z, value.z)

static_assert(sizeof(ShadingPoint) == 120 && sizeof(Closures) == 128 && sizeof(Medium) == 72,
              "A new member needs a wire");

// Each list applies F(wire, value) to members of `point`, `closures` or `medium`.
// clang-format off
#define KILN_POINT_WIRES(F)                            \
  KILN_VECTOR_WIRES(F, position, point.position)       \
  KILN_VECTOR_WIRES(F, normal, point.normal)           \
  KILN_VECTOR_WIRES(F, true_normal, point.true_normal) \
  KILN_VECTOR_WIRES(F, incoming, point.incoming)       \
  F(u, point.u)                                        \
  F(v, point.v)                                        \
  F(ray_length, point.ray_length)                      \
  F(footprint, point.footprint)                        \
  F(primitive, point.primitive)                        \
  F(instance, point.instance)                          \
  F(material, point.material)                          \
  F(path_flags, point.path_flags)                      \
  F(bounces, point.bounces.overall)                    \
  F(bounces_by_kind, point.bounces.by_kind)

// Some kernels know these to be zero.
#define KILN_OPTIONAL_WIRES(F)          \
  F(backfacing, point.backfacing)       \
  F(kind, point.kind)                   \
  F(moves, point.moves)                 \
  F(in_volume, point.in_volume)         \
  F(room, closures.room)                \
  F(min_alpha, closures.min_alpha)      \
  F(pixel, closures.path.pixel)         \
  F(sample, closures.path.sample)       \
  F(min_pdf, closures.path.min_pdf)     \
  F(film_place, closures.film_place)

#define KILN_LIGHT_WIRES(F)                         \
  KILN_VECTOR_WIRES(F, emission, closures.emission) \
  KILN_VECTOR_WIRES(F, transparency, closures.transparency)

#define KILN_LOBE_WIRES(F)                              \
  KILN_VECTOR_WIRES(F, shading_normal, closures.normal) \
  F(lobe_count, closures.count)                         \
  F(lobe_noise, closures.noise)                         \
  F(holdout, closures.holdout)                          \
  F(disperses, closures.disperses)

#define KILN_MEDIUM_WIRES(F)                              \
  KILN_VECTOR_WIRES(F, extinction, medium.extinction)     \
  KILN_VECTOR_WIRES(F, scattering, medium.scattering)     \
  KILN_VECTOR_WIRES(F, medium_emission, medium.emission)  \
  KILN_VECTOR_WIRES(F, phase_color, medium.phase_color)   \
  F(phase_g, medium.phase.g)                              \
  F(phase_alpha, medium.phase.alpha)                      \
  F(is_fournier_forand, medium.phase.is_fournier_forand)  \
  F(medium_noise, medium.noise)                           \
  F(phase_count, medium.phase_count)                      \
  F(density_scale, medium.scale)
// clang-format on

}  // namespace kiln::kernel
