#pragma once

// Splits all nodes of one level of the binary trees at once, by the surface area heuristic. A large
// node bins its items, and a small one tries each of them as the pivot. Threads race for places
// within a node, but no decision depends on those, so the same items always give the same tree.

#include "kernel/base/warp.h"
#include "kernel/trace/build/job.h"

namespace kiln::kernel {

// Keys have the order of their numbers.
KERNEL_FN uint32_t key_of(float value) {
  const uint32_t bits = as_uint(value);
  return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
}
KERNEL_FN float value_of(uint32_t key) { return as_float(key >> 31 != 0 ? key ^ 1U << 31 : ~key); }

template <int kAxes>
KERNEL_FN Bounds bounds_in(const SharedRange<kAxes>& range) {
  const uint32_t *low = range.keys, *high = range.keys + kAxes;
  return {{value_of(low[0]), value_of(low[1]), value_of(low[2])},
          {value_of(~high[0]), value_of(~high[1]), value_of(~high[2])}};
}

class Splitter {
 public:
  KERNEL_FN Splitter(const BuildJob& job, uint32_t level)
      : job_(job), entries_(job.entries[level % 2]), next_entries_(job.entries[1 - level % 2]) {}

  // Readies a node for the items that will enter it.
  KERNEL_FN void open(uint32_t index, uint32_t begin, uint32_t end) const {
    BinaryNode& node = job_.binary[index];
    node.begin = begin;
    node.end = end;
    for (uint32_t& key : node.splitting.centers.keys) key = kNone;
    node.splitting.taken[0] = node.splitting.taken[1] = 0;
    if (!is_binned(node)) return;
    for (uint32_t i = 0; i < 3 * bin_count(node); ++i)
      bins_of(node)[i] = {{{kNone, kNone, kNone, kNone, kNone, kNone}}, 0};
  }

  // Items that cannot be hit go to the end of the tree's places, which close_root() cuts off.
  KERNEL_FN void enter_root(uint32_t tree, uint32_t item, const PrimitiveBounds& primitive) const {
    BinaryNode& root = job_.binary[tree];
    job_.bounds[item] = {primitive.bounds()};
    const bool stays = primitive.can_be_hit();
    const uint32_t rank = append_to_any(&root.splitting.taken[stays ? 0 : 1]);
    entries_[stays ? root.begin + rank : root.end - 1 - rank] = {item, stays ? tree : kNone};
    if (stays) add_center(root, item, primitive.bounds());
  }

  KERNEL_FN void close_root(uint32_t tree) const {
    BinaryNode& root = job_.binary[tree];
    root.end = root.begin + root.splitting.taken[0];
    root.splitting.taken[0] = root.splitting.taken[1] = 0;
    if (root.size() == 1) entries_[root.begin].node = kNone;
  }

  KERNEL_FN void measure(uint32_t place) const {
    const Entry entry = entries_[place];
    if (entry.node == kNone) return;
    const BinaryNode& node = job_.binary[entry.node];
    if (is_binned(node)) {
      add_to_bins(node, entry.item);
    } else {
      job_.candidates[place] = try_as_pivot(node, entry.item);
    }
  }

  KERNEL_FN void choose_split(uint32_t index) const {
    BinaryNode& node = job_.binary[index];
    if (node.size() < 2) return;
    node.middle = node.begin + (is_binned(node) ? choose_plane(node) : choose_pivot(node));
    KERNEL_NO_UNROLL
    for (uint32_t side = 0; side < 2; ++side) {
      const uint32_t begin = side == 0 ? node.begin : node.middle;
      const uint32_t end = side == 0 ? node.middle : node.end;
      node.children[side] = kNone;
      if (end - begin > 1) open(node.children[side] = append(job_.count), begin, end);
    }
  }

  KERNEL_FN void partition(uint32_t place) const {
    const Entry entry = entries_[place];
    if (entry.node == kNone) {
      next_entries_[place] = entry;
      return;
    }
    BinaryNode& node = job_.binary[entry.node];
    const Bounds bounds = load(job_.bounds + entry.item);
    const uint32_t side = goes_right(node, entry.item, bounds) ? 1 : 0;
    const uint32_t rank = append_to_any(&node.splitting.taken[side]);
    const uint32_t child = node.children[side];
    next_entries_[(side == 0 ? node.begin : node.middle) + rank] = {entry.item, child};
    if (child != kNone && is_binned(job_.binary[child]))
      add_center(job_.binary[child], entry.item, bounds);
  }

 private:
  static constexpr uint32_t kMostPivots = 32;
  static constexpr uint32_t kMaxBins = 32;
  static_assert(4 + (kMostPivots + 1) / 8 <= (kMostPivots + 1) / kPlacesPerBin);

  static KERNEL_FN bool is_binned(const BinaryNode& node) { return node.size() > kMostPivots; }
  static KERNEL_FN uint32_t bin_count(const BinaryNode& node) {
    return min(4 + node.size() / 8, uint32_t{kMaxBins});
  }
  KERNEL_FN Bin* bins_of(const BinaryNode& node) const {
    return job_.bins + node.begin / kPlacesPerBin * 3;
  }

  // Of splits that cost the same, as all do among copies of one triangle, the most even one wins.
  static KERNEL_FN float cost_of(float left_area, uint32_t left, float right_area, uint32_t right) {
    const float unevenness = float(max(left, right)) / float(left + right);
    return (left_area * float(left) + right_area * float(right) + 1e-30f) *
           (1 + unevenness * 0x1p-10f);
  }

  static KERNEL_FN void add_center(BinaryNode& node, uint32_t item, const Bounds& bounds) {
    const float3 center = bounds.doubled_center();
    const uint32_t x = key_of(center.x), y = key_of(center.y), z = key_of(center.z);
    keep_least(node.splitting.centers.keys, {x, y, z, item, ~x, ~y, ~z, ~item});
  }

  // Where all centres coincide, the items' numbers stand in for them.
  static KERNEL_FN uint32_t bin_of(const BinaryNode& node, uint32_t axis, uint32_t item,
                                   const Bounds& bounds) {
    const SharedRange<4>& range = node.splitting.centers;
    const Bounds centers = bounds_in(range);
    const bool coincide = largest(centers.high - centers.low) <= 1e-30f;
    const float size = coincide ? float(~range.keys[7] - range.keys[3])
                                : component(centers.high - centers.low, int(axis));
    const float offset = coincide ? float(item - range.keys[3])
                                  : component(bounds.doubled_center() - centers.low, int(axis));
    if (size <= 1e-30f) return 0;
    return min(uint32_t(exact_divide(offset, size) * float(bin_count(node))), bin_count(node) - 1);
  }

  KERNEL_FN void add_to_bins(const BinaryNode& node, uint32_t item) const {
    const Bounds bounds = load(job_.bounds + item);
    const float3 low = bounds.low, high = bounds.high;
    KERNEL_NO_UNROLL
    for (uint32_t axis = 0; axis < 3; ++axis) {
      Bin& bin = bins_of(node)[bin_of(node, axis, item, bounds) * 3 + axis];
      keep_least(bin.bounds.keys, {key_of(low.x), key_of(low.y), key_of(low.z), ~key_of(high.x),
                                   ~key_of(high.y), ~key_of(high.z)});
      append_to_any(&bin.count);
    }
  }

  // Returns how many items go left. On some axis, the first bin and the last both have items.
  KERNEL_FN uint32_t choose_plane(BinaryNode& node) const {
    const uint32_t count = bin_count(node);
    float least = 0;
    uint32_t best_left = 0;
    KERNEL_NO_UNROLL
    for (uint32_t axis = 0; axis < 3; ++axis) {
      const auto take = [&](uint32_t index, Bounds& bounds) {
        const Bin bin = bins_of(node)[index * 3 + axis];
        if (bin.count > 0) bounds.grow(bounds_in(bin.bounds));
        return bin.count;
      };
      float right_areas[kMaxBins];
      Bounds bounds = Bounds::empty();
      KERNEL_NO_UNROLL
      for (uint32_t bin = count - 1; bin > 0; --bin) {
        take(bin, bounds);
        right_areas[bin] = bounds.half_area();
      }
      bounds = Bounds::empty();
      KERNEL_NO_UNROLL
      for (uint32_t bin = 1, left = 0; bin < count; ++bin) {
        left += take(bin - 1, bounds);
        if (left == 0 || left == node.size()) continue;
        const float cost = cost_of(bounds.half_area(), left, right_areas[bin], node.size() - left);
        if (best_left != 0 && !(cost < least)) continue;
        least = cost;
        best_left = left;
        node.splitting.axis = axis;
        node.splitting.pivot = bin;
      }
    }
    return best_left;
  }

  static KERNEL_FN bool comes_before(float center, uint32_t item, float pivot_center,
                                     uint32_t pivot) {
    return center < pivot_center || (center == pivot_center && item < pivot);
  }

  // Its `left_count` is 0 if the pivot comes first on all axes.
  KERNEL_FN Candidate try_as_pivot(const BinaryNode& node, uint32_t pivot) const {
    const float3 pivot_center = load(job_.bounds + pivot).doubled_center();
    Bounds lefts[3], rights[3];
    uint32_t left_counts[3] = {};
    KERNEL_UNROLL
    for (int axis = 0; axis < 3; ++axis) lefts[axis] = rights[axis] = Bounds::empty();
    KERNEL_NO_UNROLL
    for (uint32_t place = node.begin; place < node.end; ++place) {
      const uint32_t item = entries_[place].item;
      const Bounds bounds = load(job_.bounds + item);
      KERNEL_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if (comes_before(component(bounds.doubled_center(), axis), item,
                         component(pivot_center, axis), pivot)) {
          lefts[axis].grow(bounds);
          ++left_counts[axis];
        } else {
          rights[axis].grow(bounds);
        }
      }
    }
    Candidate best = {};
    KERNEL_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const uint32_t left = left_counts[axis];
      if (left == 0) continue;
      const float cost =
          cost_of(lefts[axis].half_area(), left, rights[axis].half_area(), node.size() - left);
      if (best.left_count == 0 || cost < best.cost) best = {cost, uint16_t(axis), uint16_t(left)};
    }
    return best;
  }

  // Returns how many items go left.
  KERNEL_FN uint32_t choose_pivot(BinaryNode& node) const {
    Candidate best = {};
    uint32_t pivot = 0;
    KERNEL_NO_UNROLL
    for (uint32_t place = node.begin; place < node.end; ++place) {
      const Candidate candidate = job_.candidates[place];
      const uint32_t item = entries_[place].item;
      if (candidate.left_count == 0 ||
          (best.left_count != 0 && !comes_before(candidate.cost, item, best.cost, pivot)))
        continue;
      best = candidate;
      pivot = item;
    }
    node.splitting.axis = best.axis;
    node.splitting.pivot = pivot;
    return best.left_count;
  }

  KERNEL_FN bool goes_right(const BinaryNode& node, uint32_t item, const Bounds& bounds) const {
    const uint32_t axis = node.splitting.axis, pivot = node.splitting.pivot;
    if (is_binned(node)) return bin_of(node, axis, item, bounds) >= pivot;
    return !comes_before(component(bounds.doubled_center(), int(axis)), item,
                         component(load(job_.bounds + pivot).doubled_center(), int(axis)), pivot);
  }

  const BuildJob& job_;
  Entry* entries_;
  Entry* next_entries_;
};

}  // namespace kiln::kernel
