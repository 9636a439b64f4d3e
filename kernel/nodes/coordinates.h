#pragma once

// Points of the one- to four-dimensional spaces that procedural textures live in.

#include "kernel/nodes/node.h"

namespace kiln::kernel {

// Index it only in unrolled loops, so that it stays in registers.
template <int N>
struct Coordinates {
  float at[N];
};

template <int N, typename Function>
KERNEL_FN Coordinates<N> per_axis(const Function& function) {
  Coordinates<N> result;
  KERNEL_UNROLL
  for (int axis = 0; axis < N; ++axis) result.at[axis] = function(axis);
  return result;
}

// One dimension is W alone; two and three are the vector's first.
template <int N>
KERNEL_FN Coordinates<N> coordinates(float3 vector, float w) {
  return per_axis<N>([&](int axis) { return N == 1 || axis == 3 ? w : component(vector, axis); });
}

template <int N>
KERNEL_FN float3 vector_part(const Coordinates<N>& a) {
  if constexpr (N == 1) return {};
  return {a.at[0], a.at[1 % N], N > 2 ? a.at[2 % N] : 0.0f};
}

template <int N>
KERNEL_FN float w_part(const Coordinates<N>& a) {
  return N == 1 || N == 4 ? a.at[N - 1] : 0.0f;
}

template <int N>
KERNEL_FN Coordinates<N> operator+(const Coordinates<N>& a, const Coordinates<N>& b) {
  return per_axis<N>([&](int axis) { return a.at[axis] + b.at[axis]; });
}

template <int N>
KERNEL_FN Coordinates<N> operator-(const Coordinates<N>& a, const Coordinates<N>& b) {
  return per_axis<N>([&](int axis) { return a.at[axis] - b.at[axis]; });
}

template <int N>
KERNEL_FN Coordinates<N> operator*(const Coordinates<N>& a, float factor) {
  return per_axis<N>([&](int axis) { return a.at[axis] * factor; });
}

template <int N>
KERNEL_FN Coordinates<N> floor(const Coordinates<N>& a) {
  return per_axis<N>([&](int axis) { return floorf(a.at[axis]); });
}

template <int N>
KERNEL_FN float dot(const Coordinates<N>& a, const Coordinates<N>& b) {
  float total = a.at[0] * b.at[0];
  KERNEL_UNROLL
  for (int axis = 1; axis < N; ++axis) total += a.at[axis] * b.at[axis];
  return total;
}

NODE_MENU(Dimensions, _3D, _1D, _2D, _4D);

// Calls function(Coordinates<N>) with the texture's point in as many dimensions as it has.
template <typename Function>
KERNEL_FN auto in_dimensions(Dimensions dimensions, float3 vector, float w,
                             const Function& function) {
  switch (dimensions) {
    case Dimensions::_1D: return function(coordinates<1>(vector, w));
    case Dimensions::_2D: return function(coordinates<2>(vector, w));
    case Dimensions::_3D: return function(coordinates<3>(vector, w));
    default: return function(coordinates<4>(vector, w));
  }
}

struct PatternOut {
  float3 color;
  float factor;
};

// The two's complement bits of a whole number.
KERNEL_FN uint32_t lattice_index(float whole) {
  return uint32_t(int32_t(clamp(whole, -0x1p31f, 0x1.fffffep30f)));
}

}  // namespace kiln::kernel
