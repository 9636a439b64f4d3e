#pragma once

// The hashes that Blender's textures are defined by. Any change gives other patterns.

#include "kernel/nodes/coordinates.h"

namespace kiln::kernel {

template <typename Word>
KERNEL_FN Word rotate_left(Word bits, int count) {
  return bits << count | bits >> (32 - count);
}

// Bob Jenkins' lookup3 (2006) of up to four words, with 13 as its seed. A Word may be a vector.
template <typename Word, uint32_t N>
KERNEL_FN Word lookup3_of(const Word (&key)[N]) {
  constexpr uint32_t kStart = 0xDEADBEEFU + 4 * N + 13;
  Word state[3] = {kStart + key[0], kStart + (N > 1 ? key[1 % N] : Word{}),
                   kStart + (N > 2 ? key[2 % N] : Word{})};
  if constexpr (N == 4) {
    constexpr int kTurns[] = {4, 6, 8, 16, 19, 4};
    KERNEL_UNROLL
    for (int round = 0; round < 6; ++round) {
      Word& source = state[(round + 2) % 3];
      state[round % 3] = (state[round % 3] - source) ^ rotate_left(source, kTurns[round]);
      source += state[(round + 1) % 3];
    }
    state[0] += key[3];
  }
  constexpr int kLastTurns[] = {14, 11, 25, 16, 4, 14, 24};
  KERNEL_UNROLL
  for (int round = 0; round < 7; ++round) {
    const Word source = state[(round + 1) % 3];
    Word& target = state[(round + 2) % 3];
    target = (target ^ source) - rotate_left(source, kLastTurns[round]);
  }
  return state[2];
}

template <uint32_t N>
KERNEL_FN uint32_t lookup3(const WordArray<N>& key) {
  return lookup3_of(key.at);
}

// From 0 to 1, decided by the bits of the arguments.
template <typename... Floats>
KERNEL_FN float random_value(Floats... key) {
  return float(lookup3(WordArray<sizeof...(key)>{{as_uint(key)...}})) * 0x1p-32f;
}

template <int N>
KERNEL_FN float3 random_color(const Coordinates<N>& key) {
  const float x = key.at[0], y = key.at[1 % N], z = key.at[2 % N], w = key.at[3 % N];
  if constexpr (N == 1) return {random_value(x), random_value(x, 1.0f), random_value(x, 2.0f)};
  if constexpr (N == 2) {
    return {random_value(x, y), random_value(x, y, 1.0f), random_value(x, y, 2.0f)};
  }
  if constexpr (N == 3) {
    return {random_value(x, y, z), random_value(x, y, z, 1.0f), random_value(x, y, z, 2.0f)};
  }
  return {random_value(x, y, z, w), random_value(z, x, w, y), random_value(w, z, y, x)};
}

// A point of the unit cube.
template <int N>
KERNEL_FN Coordinates<N> random_point(const Coordinates<N>& key) {
  if constexpr (N == 4) {
    return per_axis<4>([&](int axis) {
      return random_value(key.at[(4 - axis) % 4], key.at[(5 - axis) % 4], key.at[(6 - axis) % 4],
                          key.at[(7 - axis) % 4]);
    });
  }
  const float3 color = random_color(key);
  return per_axis<N>([&](int axis) { return component(color, axis); });
}

// Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020, for whole coordinates in two to
// four dimensions, and a few steps from them. Blender's variant shifts as signed, and stops before
// pcg2d's last shift.
template <int N>
KERNEL_FN Coordinates<N> pcg_point(const Coordinates<N>& cell, const Coordinates<N>& steps = {}) {
  constexpr uint32_t kMultiplier = 1664525;
  uint32_t v[N];
  KERNEL_UNROLL
  for (int i = 0; i < N; ++i) {
    const uint32_t step = as_uint(steps.at[i] + 0x1.8p23f) - as_uint(0x1.8p23f);
    v[i] = (lattice_index(cell.at[i]) + step) * kMultiplier + 1013904223;
  }
  const auto stir = [&] {
    KERNEL_UNROLL
    for (int i = 0; i < N; ++i) {
      const int partner = N == 4 && i > 1 ? i - 2 : (i + 1) % N;
      v[i] += v[partner] * (N == 2 ? kMultiplier : v[(i + N - 1) % N]);
    }
  };
  stir();
  KERNEL_UNROLL
  for (int i = 0; i < N; ++i) v[i] ^= uint32_t(int32_t(v[i]) >> 16);
  stir();
  return per_axis<N>([&](int i) { return float(v[i] & 0x7FFFFFFFU) * 0x1p-31f; });
}

}  // namespace kiln::kernel
