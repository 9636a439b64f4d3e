#include "engine/accel/split.h"

#include <algorithm>
#include <array>
#include <vector>

#include "engine/base/tasks.h"

namespace kiln::accel {
namespace {

constexpr int kMaxBins = 32;
constexpr size_t kChunk = 1 << 14;
constexpr size_t kSharedFrom = 4 * kChunk;  // Below this, the subtrees keep the cores busy.

using Indices = int32_t __attribute__((vector_size(16)));

struct Grid {
  Lanes origin, scale;
  int bins;

  Grid(const Box& centers, size_t count)
      : origin(centers.low), bins(int(std::min<size_t>(kMaxBins, 4 + count / 8))) {
    const Lanes size = centers.high - centers.low;
    scale = size > 1e-30f ? float(bins) * 0.9999f / size : Lanes{};
  }

  Indices bin_of(const Box& box) const {
    return __builtin_convertvector((box.doubled_center() - origin) * scale, Indices);
  }
};

struct Plane {
  int axis = -1;
  int first_right_bin = 0;
};

class Bins {
 public:
  explicit Bins(int count) : count_(count) {
    for (int bin = 0; bin < count; ++bin) {
      boxes_[bin].fill(Box::empty());
      sizes_[bin] = Indices{};
    }
  }

  void add(const Grid& grid, std::span<const Reference> references) {
    for (const Reference& reference : references) {
      const Box box = reference.box();
      const Indices bin = grid.bin_of(box);
#pragma GCC unroll 3
      for (int axis = 0; axis < 3; ++axis) {
        boxes_[bin[axis]][axis].grow(box);
        ++sizes_[bin[axis]][axis];
      }
    }
  }

  void add(const Bins& other) {
    for (int bin = 0; bin < count_; ++bin) {
      for (int axis = 0; axis < 3; ++axis) boxes_[bin][axis].grow(other.boxes_[bin][axis]);
      sizes_[bin] += other.sizes_[bin];
    }
  }

  size_t count_left(const Plane& plane) const {
    size_t total = 0;
    for (int bin = 0; bin < plane.first_right_bin; ++bin) total += sizes_[bin][plane.axis];
    return total;
  }

  Plane cheapest() const {
    std::array<Lanes, kMaxBins> right_costs;
    Sweep right;
    for (int bin = count_ - 1; bin > 0; --bin)
      right_costs[bin] = right.take(boxes_[bin], sizes_[bin]);
    Sweep left;
    Lanes least = kernel::kLargest + Lanes{};
    Indices where = {};
    for (int bin = 1; bin < count_; ++bin) {
      const Lanes cost = left.take(boxes_[bin - 1], sizes_[bin - 1]) + right_costs[bin];
      where = cost < least ? bin + Indices{} : where;
      least = lower(cost, least);
    }
    Plane best;
    for (int axis = 0; axis < 3; ++axis) {
      if (where[axis] != 0 && (best.axis < 0 || least[axis] < least[best.axis]))
        best = {axis, where[axis]};
    }
    return best;
  }

 private:
  // The cost, on each axis, of the bins taken so far. With none it is too large to be chosen.
  struct Sweep {
    std::array<Box, 3> boxes = {Box::empty(), Box::empty(), Box::empty()};
    Indices sizes = {};

    Lanes take(const std::array<Box, 3>& more, Indices more_sizes) {
#pragma GCC unroll 3
      for (int axis = 0; axis < 3; ++axis) boxes[axis].grow(more[axis]);
      sizes += more_sizes;
      const Lanes areas = {boxes[0].half_area(), boxes[1].half_area(), boxes[2].half_area(), 0};
      return sizes > 0 ? areas * __builtin_convertvector(sizes, Lanes) : kernel::kLargest + Lanes{};
    }
  };

  int count_;
  std::array<std::array<Box, 3>, kMaxBins> boxes_;
  std::array<Indices, kMaxBins> sizes_;
};

Split split_alone(std::span<Reference> references, const Box& centers) {
  const Grid grid(centers, references.size());
  Bins bins(grid.bins);
  bins.add(grid, references);
  const Plane plane = bins.cheapest();
  if (plane.axis < 0) return split_in_half(references, centers);

  // Swapping every element avoids a branch that could not be predicted.
  size_t left = 0;
  for (Reference& reference : references) {
    const bool goes_left = grid.bin_of(reference.box())[plane.axis] < plane.first_right_bin;
    std::swap(reference, references[left]);
    left += goes_left ? 1 : 0;
  }
  return {left, center_bounds(references.first(left)), center_bounds(references.subspan(left))};
}

Split split_together(std::span<Reference> references, const Box& centers,
                     std::span<Reference> copy) {
  const Grid grid(centers, references.size());
  const size_t chunks = (references.size() + kChunk - 1) / kChunk;
  std::vector<Bins> parts(chunks, Bins(grid.bins));
  parallel_for(references.size(), kChunk, [&](size_t begin, size_t end) {
    parts[begin / kChunk].add(grid, references.subspan(begin, end - begin));
    std::copy_n(&references[begin], end - begin, &copy[begin]);
  });
  Bins bins(grid.bins);
  for (const Bins& part : parts) bins.add(part);
  const Plane plane = bins.cheapest();
  if (plane.axis < 0) return split_in_half(references, centers);

  const size_t left = bins.count_left(plane);
  std::vector<size_t> left_before(chunks + 1, 0);
  for (size_t chunk = 0; chunk < chunks; ++chunk)
    left_before[chunk + 1] = left_before[chunk] + parts[chunk].count_left(plane);
  parallel_for(references.size(), kChunk, [&](size_t begin, size_t end) {
    const size_t before = left_before[begin / kChunk];
    std::array<size_t, 2> places = {left + begin - before, before};
    for (size_t i = begin; i < end; ++i) {
      references[places[grid.bin_of(copy[i].box())[plane.axis] < plane.first_right_bin ? 1 : 0]++] =
          copy[i];
    }
  });
  return {left, center_bounds(references.first(left)), center_bounds(references.subspan(left))};
}

}  // namespace

Box center_bounds(std::span<const Reference> references) {
  Box bounds = Box::empty();
  if (references.size() < kSharedFrom) {
    for (const Reference& reference : references)
      bounds.grow(Box::around(reference.box().doubled_center()));
    return bounds;
  }
  std::vector<Box> parts((references.size() + kChunk - 1) / kChunk);
  parallel_for(references.size(), kChunk, [&](size_t begin, size_t end) {
    parts[begin / kChunk] = center_bounds(references.subspan(begin, end - begin));
  });
  for (const Box& part : parts) bounds.grow(part);
  return bounds;
}

Split split_by_area(std::span<Reference> references, const Box& centers,
                    std::span<Reference> scratch) {
  if (references.size() == 2) return {1, centers, centers};
  return references.size() < kSharedFrom ? split_alone(references, centers)
                                         : split_together(references, centers, scratch);
}

Split split_in_half(std::span<Reference> references, const Box& centers) {
  const Lanes size = centers.high - centers.low;
  const int axis = size[0] >= std::max(size[1], size[2]) ? 0 : size[1] >= size[2] ? 1 : 2;
  const size_t left = references.size() / 2;
  std::ranges::nth_element(
      references, references.begin() + ptrdiff_t(left), {},
      [axis](const Reference& reference) { return reference.box().doubled_center()[axis]; });
  return {left, center_bounds(references.first(left)), center_bounds(references.subspan(left))};
}

}  // namespace kiln::accel
