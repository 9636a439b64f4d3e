// Builds a binary tree on the host's cores, and collapses it on the way back up.

#include "engine/accel/wide_tree.h"

#include <array>
#include <atomic>

#include "engine/accel/split.h"
#include "engine/base/error.h"
#include "engine/base/tasks.h"

namespace kiln::accel {
namespace {

using kernel::Branch;
using kernel::Leaves;
using kernel::Placement;
using kernel::Subtree;

constexpr uint32_t kTaskSize = 2048;
constexpr uint32_t kMaxBinaryDepth = 80;

// No two nodes split at the same place, so that place is also a node's index.
struct BinaryTree {
  struct Node {
    std::array<uint32_t, 2> children;
    kernel::Collapse collapse;
  };

  Bulk<Reference>& references;
  Bulk<Node> nodes;
  Bulk<Reference> boxes;  // Of the nodes.

  Branch left(const Branch& both) const {
    return {both.begin, both.node, nodes[both.node].children[0]};
  }
  Branch right(const Branch& both) const {
    return {both.node, both.end, nodes[both.node].children[1]};
  }
  uint32_t item(uint32_t place) const { return references[place].item; }
  const kernel::Collapse& collapse(const Branch& branch) const {
    return nodes[branch.node].collapse;
  }
  kernel::Bounds bounds(const Branch& branch) const {
    return (branch.size() == 1 ? references[branch.begin] : boxes[branch.node]).bounds();
  }
};

class Builder {
 public:
  Builder(Bulk<Reference>& references, Leaves leaves, uint32_t area_depth,
          const std::stop_token& stop)
      : binary_{references, Bulk<BinaryTree::Node>(references.size()),
                Bulk<Reference>(references.size())},
        leaves_(leaves),
        area_depth_(area_depth),
        stop_(stop) {}

  // False when the tree is too deep for the traversal's stack.
  bool run(WideTree& tree) {
    Branch root = {0, uint32_t(binary_.references.size()), 0};
    if (root.size() > 0) build(root, center_bounds(binary_.references), 0);
    Writer writer = {binary_, leaves_, nullptr, nullptr};
    tree.nodes.resize(writer.node_count(root));
    tree.leaves.resize(root.size());
    writer.nodes = tree.nodes.data();
    writer.order = tree.leaves.data();
    write(writer, {root, 0, 1, 0}, 1);
    return !too_deep_;
  }

 private:
  using Writer = kernel::WideNodeWriter<const BinaryTree&>;

  // Gives the branch its node.
  Subtree build(Branch& branch, const Box& centers, uint32_t depth) {
    if (branch.size() == 1) return Subtree::single(binary_.bounds(branch), leaves_);
    const std::span<Reference> span(&binary_.references[branch.begin], branch.size());
    // No node within the branch has its box yet, so their room is free.
    const std::span<Reference> scratch(&binary_.boxes[branch.begin], branch.size());
    const Split split =
        depth < area_depth_ ? split_by_area(span, centers, scratch) : split_in_half(span, centers);
    branch.node = branch.begin + split.left_count;
    std::array<Branch, 2> sides = {{{branch.begin, branch.node, 0}, {branch.node, branch.end, 0}}};
    std::array<Subtree, 2> subtrees;
    const auto build_side = [&](size_t side) {
      subtrees[side] =
          build(sides[side], side == 0 ? split.left_centers : split.right_centers, depth + 1);
    };
    if (span.size() > kTaskSize) {
      throw_if_stopped(stop_);
      parallel_for_each(2, 1, build_side);
    } else {
      build_side(0);
      build_side(1);
    }
    BinaryTree::Node& node = binary_.nodes[branch.node];
    node.children = {sides[0].node, sides[1].node};
    const Subtree both = combine(subtrees[0], subtrees[1], branch.size(), leaves_, node.collapse);
    binary_.boxes[branch.node] = Reference::to(0, both.bounds);
    return both;
  }

  void write(const Writer& writer, const Placement& at, uint32_t depth) {
    if (depth > kernel::kMaxBvhDepth) too_deep_ = true;
    std::array<Placement, kernel::kBvhWidth> inner;
    size_t count = 0;
    writer.write(at, [&](const Placement& child) { inner[count++] = child; });
    const auto write_child = [&](size_t i) { write(writer, inner[i], depth + 1); };
    if (at.branch.size() > kTaskSize) {
      parallel_for_each(count, 1, write_child);
    } else {
      for (size_t i = 0; i < count; ++i) write_child(i);
    }
  }

  BinaryTree binary_;
  Leaves leaves_;
  uint32_t area_depth_;
  const std::stop_token& stop_;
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
