#pragma once

// Finds the cheapest collapse of a binary tree into wide nodes, by the dynamic programme of Ylitie,
// Karras and Laine 2017, and writes those nodes. The host's builder and the device's share it.

#include "kernel/trace/build/node_encoding.h"

namespace kiln::kernel {

enum class Leaves : uint32_t {
  Triangles,  // Up to three in a slot.
  Nodes,      // One in a slot, in a node of its own that the caller fills.
};

constexpr float kTriangleCost = 0.4f;  // Of a node's.

struct Subtree {
  Bounds bounds;
  // The least cost in n + 1 slots, and the nodes that it takes.
  float costs[kBvhWidth - 1];
  uint32_t node_counts[kBvhWidth - 1];

  static KERNEL_FN Subtree single(const Bounds& bounds, Leaves leaves) {
    Subtree one = {bounds, {}, {}};
    for (float& cost : one.costs) cost = bounds.half_area() * kTriangleCost;
    for (uint32_t& count : one.node_counts) count = leaves == Leaves::Nodes ? 1 : 0;
    return one;
  }
};

// What was decided for one binary node.
struct Collapse {
  // With n + 1 slots to fill, how many go to the left; 0 when fewer slots do as well. For one slot,
  // 1 makes it a leaf.
  uint8_t left_slots[kBvhWidth];
  uint32_t nodes_below;  // When it is a wide node.
};

// `size` is how many items the two hold.
KERNEL_FN Subtree combine(const Subtree& left, const Subtree& right, uint32_t size, Leaves leaves,
                          Collapse& collapse) {
  Subtree both = {left.bounds, {}, {}};
  both.bounds.grow(right.bounds);
  float shared_costs[kBvhWidth];
  uint32_t shared_counts[kBvhWidth];
  KERNEL_UNROLL
  for (uint32_t n = 1; n < kBvhWidth; ++n) {
    uint32_t best = 0;
    float least = left.costs[0] + right.costs[n - 1];
    KERNEL_UNROLL
    for (uint32_t k = 1; k < n; ++k) {
      const float cost = left.costs[k] + right.costs[n - 1 - k];
      best = cost < least ? k : best;
      least = min(cost, least);
    }
    shared_costs[n] = least;
    shared_counts[n] = left.node_counts[best] + right.node_counts[n - 1 - best];
    collapse.left_slots[n] = uint8_t(best + 1);
  }

  const float area = both.bounds.half_area();
  const float as_node = area + shared_costs[kBvhWidth - 1];
  const float as_leaf = area * kTriangleCost * float(size);
  const bool is_leaf =
      leaves == Leaves::Triangles && size <= kMaxLeafTriangles && as_leaf <= as_node;
  collapse.nodes_below = shared_counts[kBvhWidth - 1];
  collapse.left_slots[0] = is_leaf ? 1 : 0;
  both.costs[0] = is_leaf ? as_leaf : as_node;
  both.node_counts[0] = is_leaf ? 0 : 1 + collapse.nodes_below;
  KERNEL_UNROLL
  for (uint32_t n = 1; n + 1 < kBvhWidth; ++n) {
    const bool shares = shared_costs[n] <= both.costs[n - 1];
    both.costs[n] = shares ? shared_costs[n] : both.costs[n - 1];
    both.node_counts[n] = shares ? shared_counts[n] : both.node_counts[n - 1];
    if (!shares) collapse.left_slots[n] = 0;
  }
  return both;
}

// A run of the items in their sorted order. From two items on, it has a binary node.
struct Branch {
  uint32_t begin, end, node;

  KERNEL_FN uint32_t size() const { return end - begin; }
};

// A wide node, and where its descendants and their triangles go.
struct Placement {
  Branch branch;
  uint32_t node, first_child, first_leaf;
};

// `Binary` has left(), right(), bounds() and collapse() of a Branch, and item() of a place.
template <typename Binary>
struct WideNodeWriter {
  Binary binary;
  Leaves leaves;
  BvhNode* nodes;
  uint32_t* order;  // For triangles, the items in leaf order. For nodes, the node of each item.

  // How many nodes the tree below this root has, with the root.
  KERNEL_FN uint32_t node_count(const Branch& root) const {
    if (root.size() > 1) return 1 + binary.collapse(root).nodes_below;
    return leaves == Leaves::Nodes ? 1 + root.size() : 1;
  }

  // Calls `descend` with the Placement of each child that is a wide node too.
  template <typename Descend>
  KERNEL_FN void write(const Placement& at, const Descend& descend) const {
    Branch children[kBvhWidth];
    SlotBoxes boxes;
    boxes.count = gather(at.branch, children);
    for (uint32_t i = 0; i < boxes.count; ++i) boxes.boxes[i] = binary.bounds(children[i]);
    const Slots slots = assign_slots(boxes);
    BvhNode node = {};
    encode_boxes(boxes, slots, node);
    node.first_child = at.first_child;
    node.first_leaf = at.first_leaf;

    uint32_t next_node = at.first_child, next_leaf = at.first_leaf;
    for (uint32_t slot = 0; slot < kBvhWidth; ++slot) {
      if (slots.box[slot] == Slots::kEmpty) continue;
      const Branch& child = children[slots.box[slot]];
      if (is_leaf(child) && leaves == Leaves::Triangles) {
        node.contents |= ((1U << child.size()) - 1) << 3 * slot;
        for (uint32_t i = child.begin; i < child.end; ++i) order[next_leaf++] = binary.item(i);
      } else {
        node.contents |= 1U << (24 + slot);
        ++next_node;
      }
    }
    nodes[at.node] = node;

    uint32_t place = at.first_child;
    for (uint32_t inner = node.contents >> 24; inner != 0; inner &= inner - 1, ++place) {
      const Branch& child = children[slots.box[lowest_bit(inner)]];
      if (is_leaf(child)) {
        order[binary.item(child.begin)] = place;
        continue;
      }
      descend(Placement{child, place, next_node, next_leaf});
      next_node += binary.collapse(child).nodes_below;
      next_leaf += child.size();
    }
  }

 private:
  KERNEL_FN bool is_leaf(const Branch& branch) const {
    return branch.size() == 1 || binary.collapse(branch).left_slots[0] == 1;
  }

  // Returns how many children the wide node has.
  KERNEL_FN uint32_t gather(const Branch& parent, Branch* children) const {
    uint32_t slots[kBvhWidth] = {kBvhWidth};
    children[0] = parent;
    uint32_t count = parent.size() > 0 ? 1 : 0;
    for (uint32_t i = 0; i < count; ++i) {
      while (children[i].size() > 1 && slots[i] > 1) {
        const uint32_t left = binary.collapse(children[i]).left_slots[slots[i] - 1];
        if (left == 0) {
          --slots[i];
          continue;
        }
        children[count] = binary.right(children[i]);
        slots[count++] = slots[i] - left;
        children[i] = binary.left(children[i]);
        slots[i] = left;
      }
    }
    return count;
  }
};

}  // namespace kiln::kernel
