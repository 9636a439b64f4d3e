#pragma once

// The scattered points of cellular noise (Worley 1996), one in each cell of the lattice, and
// searches among them. Hashing is the cost, so a search leaves out cells that are out of reach.

#include "kernel/nodes/hash.h"

namespace kiln::kernel {

NODE_MENU(VoronoiMetric, EUCLIDEAN, MANHATTAN, CHEBYCHEV, MINKOWSKI);

struct Metric {
  VoronoiMetric kind = VoronoiMetric::EUCLIDEAN;
  float exponent = 2;

  template <int N>
  KERNEL_FN float length(const Coordinates<N>& way) const {
    if (N == 1) return fabsf(way.at[0]);
    if (kind == VoronoiMetric::EUCLIDEAN) return sqrtf(dot(way, way));
    float total = 0;
    KERNEL_UNROLL
    for (int axis = 0; axis < N; ++axis) {
      const float side = fabsf(way.at[axis]);
      total = kind == VoronoiMetric::CHEBYCHEV
                  ? max(total, side)
                  : total + (kind == VoronoiMetric::MANHATTAN ? side : powf(side, exponent));
    }
    return kind == VoronoiMetric::MINKOWSKI ? powf(total, 1 / exponent) : total;
  }

  // A bound, with room for rounding, on the Euclidean length of a way whose length is 1.
  KERNEL_FN float stretch() const {
    if (kind <= VoronoiMetric::MANHATTAN) return 1.001f;
    return kind == VoronoiMetric::MINKOWSKI && !(exponent > 0) ? kLargest : 2.002f;
  }
};

template <int N>
KERNEL_OUTLINED_FLAT Coordinates<N> jitter_in(Coordinates<N> cell, bool pcg) {
  return N > 1 && pcg ? pcg_point(cell) : random_point(cell);
}

template <int N>
KERNEL_OUTLINED_FLAT float3 color_of_cell(Coordinates<N> cell, bool pcg) {
  if (N == 1 || !pcg) return random_color(cell);
  if constexpr (N == 2) return vector_part(pcg_point(coordinates<3>(vector_part(cell), 0)));
  return vector_part(pcg_point(cell));
}

// `kUsual` is for three dimensions, the PCG hash and Euclidean distances. Only those are worth a
// copy of the hash for each cell of a row.
template <int N, bool kUsual = false>
struct Cells {
  Coordinates<N> home;   // The cell that offsets and points are relative to.
  Coordinates<N> local;  // Where searches start from.
  float randomness;
  bool pcg;  // See Behaviour::VoronoiPcgHash.

  KERNEL_FN Coordinates<N> point(const Coordinates<N>& offset) const {
    return offset + (kUsual ? pcg_point(home, offset) : jitter_in(home + offset, pcg)) * randomness;
  }

  KERNEL_FN float3 color(const Coordinates<N>& offset) const {
    return kUsual ? vector_part(pcg_point(home, offset)) : color_of_cell(home + offset, pcg);
  }

  // Calls visit(offset) for the cells up to `kRadius` away whose point may lie within the Euclidean
  // distance `reach`, which a visit may shorten. Radius 1 goes from near to far, which leaves out
  // the most cells and keeps the threads of a warp in step; otherwise offsets ascend, X fastest.
  template <int kRadius, int kAxis = N - 1, typename Visit>
  KERNEL_FN void search(const float& reach, const Visit& visit, Coordinates<N> offset = {},
                        float gap_squared = 0) const {
    if constexpr (kAxis < 0) {
      visit(offset);
    } else if constexpr (kAxis == 0 && kUsual) {
      // A test for each of these cells would cost more than it saves.
      KERNEL_UNROLL
      for (int step = -kRadius; step <= kRadius; ++step) {
        offset.at[0] = float(step);
        visit(offset);
      }
    } else {
      const float from = local.at[kAxis];
      const float near_side = 2 * from < randomness ? -1.0f : 1.0f;
      float step = kRadius == 1 ? 0.0f : -float(kRadius);
      KERNEL_NO_UNROLL
      for (int count = 0; count <= 2 * kRadius; ++count) {
        const float gap = max(max(step - from, from - step - randomness), 0.0f);
        offset.at[kAxis] = step;
        if (!(gap_squared + gap * gap > reach * reach + 1e-10f)) {
          search<kRadius, kAxis - 1>(reach, visit, offset, gap_squared + gap * gap);
        }
        step = kRadius != 1 ? step + 1 : count == 0 ? near_side : -near_side;
      }
    }
  }
};

template <bool kUsual, int N>
KERNEL_FN Cells<N, kUsual> cells_around(const Coordinates<N>& p, float randomness, bool pcg) {
  return {floor(p), p - floor(p), randomness, pcg};
}

template <int N>
struct Neighbor {
  float distance;
  Coordinates<N> offset;
  Coordinates<N> point;
};

// The nearest point of the 3^N cells around, or the second nearest. A tie, which is common without
// randomness, goes to the lower offset as it does in Cycles.
template <int N, bool kUsual>
KERNEL_FN Neighbor<N> nearest_point(const Cells<N, kUsual>& cells, const Metric& metric,
                                    bool second) {
  // A rank is a distance, with its cell's offset in its last bits as a number in base 3.
  constexpr uint32_t kCellBits = N == 4 ? 127 : 31;
  uint32_t first = as_uint(kLargest), runner_up = first;
  float reach = kLargest;
  cells.template search<1>(reach, [&](const Coordinates<N>& offset) {
    float cell = 0;
    KERNEL_UNROLL
    for (int axis = N - 1; axis >= 0; --axis) cell = 3 * cell + (offset.at[axis] + 1);
    const float distance = metric.length(cells.point(offset) - cells.local);
    const uint32_t rank = (as_uint(distance) & ~kCellBits) | (as_uint(cell + 0x1p23f) & kCellBits);
    runner_up = min(runner_up, max(first, rank));
    first = min(first, rank);
    reach = as_float(second ? runner_up : first) * metric.stretch();
  });

  // Hashing the winner again is cheaper than carrying two points through the search.
  uint32_t digits = (second ? runner_up : first) & kCellBits;
  const auto offset = per_axis<N>([&](int /*axis*/) {
    const uint32_t digit = digits % 3;
    digits /= 3;
    return float(digit) - 1;
  });
  const Coordinates<N> point = cells.point(offset);
  return {metric.length(point - cells.local), offset, point};
}

// For the rarer uses, where a call costs less than a copy.
template <int N>
KERNEL_OUTLINED_FLAT Neighbor<N> shared_nearest_point(Cells<N> cells, Metric metric, bool second) {
  return nearest_point(cells, metric, second);
}

template <int N, bool kUsual>
KERNEL_FN Neighbor<N> find_nearest(const Cells<N, kUsual>& cells, const Metric& metric,
                                   bool second) {
  if constexpr (kUsual)
    return nearest_point(cells, {}, second);
  else
    return shared_nearest_point(cells, metric, second);
}

}  // namespace kiln::kernel
