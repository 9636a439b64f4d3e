// Builds a binary tree, and on the way back up finds its cheapest collapse into wide nodes by the
// dynamic programme of Ylitie, Karras and Laine 2017.

#include "engine/accel/wide_tree.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "engine/accel/node_encoding.h"
#include "engine/accel/split.h"
#include "engine/base/error.h"
#include "engine/base/tasks.h"

namespace kiln::accel {
namespace {

using kernel::kBvhWidth;

constexpr float kTriangleCost = 0.4f;  // Of a node's.
constexpr uint32_t kTaskSize = 2048;
constexpr uint32_t kMaxBinaryDepth = 80;

// Some references, and the binary node that splits them at `middle`. No two nodes split at the same
// place, so that is also the node's index.
struct Range {
  uint32_t begin, middle, end;
  uint32_t size() const { return end - begin; }
};

struct BinaryNode {
  uint32_t left_middle, right_middle;
  // With n + 1 slots to fill, how many go to the left; 0 when fewer slots do as well. For one slot,
  // 1 makes it a leaf.
  std::array<uint8_t, kBvhWidth> left_slots;
};

struct Subtree {
  Box box;
  uint32_t middle;
  // The least cost in n + 1 slots, and the nodes that it takes.
  std::array<float, kBvhWidth - 1> costs;
  std::array<uint32_t, kBvhWidth - 1> node_counts;
};

class Builder {
 public:
  Builder(Bulk<Reference>& references, Leaves leaves, uint32_t area_depth,
          const std::stop_token& stop)
      : references_(references),
        leaves_(leaves),
        area_depth_(area_depth),
        stop_(stop),
        binary_(references.size()),
        bounds_(references.size()) {}

  // False when the tree is too deep for the traversal's stack.
  bool run(WideTree& tree) {
    const auto count = static_cast<uint32_t>(references_.size());
    tree.leaves.resize(count);
    Range root = {0, 0, count};
    if (count > 0) root.middle = build(0, count, center_bounds(references_), 0).middle;
    tree.nodes.resize(1 + (count > 1                  ? bounds_[root.middle].item
                           : leaves_ == Leaves::Nodes ? count
                                                      : 0));
    emit(tree, {root, 0, 1, 0}, 1);
    return !too_deep_;
  }

 private:
  Subtree build(uint32_t begin, uint32_t end, const Box& centers, uint32_t depth) {
    if (end - begin == 1) {
      Subtree single = {references_[begin].box(), 0, {}, {}};
      single.costs.fill(single.box.half_area() * kTriangleCost);
      single.node_counts.fill(leaves_ == Leaves::Nodes ? 1 : 0);
      return single;
    }
    const std::span<Reference> span(&references_[begin], end - begin);
    // No node within the range has its bounds yet, so their room is free.
    const std::span<Reference> scratch(&bounds_[begin], end - begin);
    const Split split =
        depth < area_depth_ ? split_by_area(span, centers, scratch) : split_in_half(span, centers);
    const uint32_t middle = begin + split.left_count;
    std::array<Subtree, 2> sides;
    const auto build_side = [&](size_t side) {
      sides[side] = side == 0 ? build(begin, middle, split.left_centers, depth + 1)
                              : build(middle, end, split.right_centers, depth + 1);
    };
    if (span.size() > kTaskSize) {
      throw_if_stopped(stop_);
      parallel_for_each(2, 1, build_side);
    } else {
      build_side(0);
      build_side(1);
    }
    return combine(sides[0], sides[1], {begin, middle, end});
  }

  Subtree combine(const Subtree& left, const Subtree& right, const Range& range) {
    Subtree both = {left.box, range.middle, {}, {}};
    both.box.grow(right.box);
    BinaryNode& node = binary_[range.middle];
    node.left_middle = left.middle;
    node.right_middle = right.middle;

    std::array<float, kBvhWidth> shared_costs;
    std::array<uint32_t, kBvhWidth> shared_counts;
#pragma GCC unroll 8
    for (uint32_t n = 1; n < kBvhWidth; ++n) {
      uint32_t best = 0;
      float least = left.costs[0] + right.costs[n - 1];
#pragma GCC unroll 8
      for (uint32_t k = 1; k < n; ++k) {
        const float cost = left.costs[k] + right.costs[n - 1 - k];
        best = cost < least ? k : best;
        least = std::min(least, cost);
      }
      shared_costs[n] = least;
      shared_counts[n] = left.node_counts[best] + right.node_counts[n - 1 - best];
      node.left_slots[n] = best + 1;
    }

    const float area = both.box.half_area();
    const float as_node = area + shared_costs.back();
    const float as_leaf = area * kTriangleCost * float(range.size());
    const bool is_leaf = leaves_ == Leaves::Triangles &&
                         range.size() <= kernel::kMaxLeafTriangles && as_leaf <= as_node;
    bounds_[range.middle] = Reference::to(shared_counts.back(), both.box);
    node.left_slots[0] = is_leaf ? 1 : 0;
    both.costs[0] = is_leaf ? as_leaf : as_node;
    both.node_counts[0] = is_leaf ? 0 : 1 + shared_counts.back();
    for (uint32_t n = 1; n + 1 < kBvhWidth; ++n) {
      const bool shares = shared_costs[n] <= both.costs[n - 1];
      both.costs[n] = shares ? shared_costs[n] : both.costs[n - 1];
      both.node_counts[n] = shares ? shared_counts[n] : both.node_counts[n - 1];
      if (!shares) node.left_slots[n] = 0;
    }
    return both;
  }

  Box box_of(const Range& range) const {
    return (range.size() == 1 ? references_[range.begin] : bounds_[range.middle]).box();
  }

  struct Children {
    std::array<Range, kBvhWidth> ranges;
    uint32_t count = 0;
  };

  void gather(const Range& range, uint32_t slots, Children& children) const {
    if (range.size() == 1 || slots == 1) {
      children.ranges[children.count++] = range;
      return;
    }
    const BinaryNode& node = binary_[range.middle];
    const uint32_t left = node.left_slots[slots - 1];
    if (left == 0) return gather(range, slots - 1, children);
    gather({range.begin, node.left_middle, range.middle}, left, children);
    gather({range.middle, node.right_middle, range.end}, slots - left, children);
  }

  // A wide node, and where its descendants and their triangles go.
  struct Placement {
    Range range;
    uint32_t node, first_child, first_leaf;
  };

  void emit(WideTree& tree, const Placement& at, uint32_t depth) {
    if (depth > kernel::kMaxBvhDepth) too_deep_ = true;
    Children children;
    if (at.range.size() > 0) gather(at.range, kBvhWidth, children);
    std::array<Box, kBvhWidth> boxes;
    for (uint32_t i = 0; i < children.count; ++i) boxes[i] = box_of(children.ranges[i]);
    kernel::BvhNode& node = tree.nodes[at.node];
    const Slots slots = encode_boxes(std::span(boxes).first(children.count), node);
    node.first_child = at.first_child;
    node.first_leaf = at.first_leaf;

    std::array<Placement, kBvhWidth> inner;
    uint32_t inner_count = 0;
    uint32_t next_node = at.first_child;
    uint32_t next_triangle = at.first_leaf;
    for (uint32_t slot = 0; slot < kBvhWidth; ++slot) {
      if (slots[slot] < 0) continue;
      const Range& range = children.ranges[slots[slot]];
      const bool is_leaf = range.size() == 1 || binary_[range.middle].left_slots[0] == 1;
      if (is_leaf && leaves_ == Leaves::Triangles) {
        node.contents |= ((1U << range.size()) - 1) << 3 * slot;
        for (uint32_t i = range.begin; i < range.end; ++i)
          tree.leaves[next_triangle++] = references_[i].item;
        continue;
      }
      node.contents |= 1U << (24 + slot);
      if (is_leaf) {
        tree.leaves[references_[range.begin].item] = next_node++;
      } else {
        inner[inner_count++] = {range, next_node++, 0, 0};
      }
    }
    for (Placement& child : std::span(inner).first(inner_count)) {
      child.first_child = next_node;
      child.first_leaf = next_triangle;
      next_node += bounds_[child.range.middle].item;
      next_triangle += child.range.size();
    }
    if (at.range.size() > kTaskSize) {
      parallel_for_each(inner_count, 1, [&](size_t i) { emit(tree, inner[i], depth + 1); });
    } else {
      for (uint32_t i = 0; i < inner_count; ++i) emit(tree, inner[i], depth + 1);
    }
  }

  Bulk<Reference>& references_;
  Leaves leaves_;
  uint32_t area_depth_;
  const std::stop_token& stop_;
  Bulk<BinaryNode> binary_;
  // Of the binary nodes. The item is how many nodes lie below one when it is a wide node.
  Bulk<Reference> bounds_;
  std::atomic<bool> too_deep_ = false;
};

}  // namespace

WideTree build_wide_tree(Bulk<Reference> references, Leaves leaves, const std::stop_token& stop) {
  WideTree tree;
  // Halving alone is shallow enough for any number of items within the limits.
  if (!Builder(references, leaves, kMaxBinaryDepth, stop).run(tree))
    Builder(references, leaves, 0, stop).run(tree);
  return tree;
}

}  // namespace kiln::accel
