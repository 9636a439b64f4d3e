#pragma once

#include <stop_token>

#include "engine/accel/box.h"
#include "engine/base/bulk.h"
#include "kernel/trace/build/collapse.h"

namespace kiln::accel {

struct WideTree {
  Bulk<kernel::BvhNode> nodes;  // The root is first, also when the tree is empty.
  // For triangles, the items in leaf order. For nodes, the node of each item.
  Bulk<uint32_t> leaves;
};

// The node for when its tree's nodes and triangles are so much farther on in their arrays.
inline kernel::BvhNode relocated(kernel::BvhNode node, uint32_t nodes, uint32_t leaves) {
  node.first_child += nodes;
  node.first_leaf += leaves;
  return node;
}

// With Leaves::Nodes, the items must be numbered from 0 without gaps.
WideTree build_wide_tree(Bulk<Reference> references, kernel::Leaves leaves,
                         const std::stop_token& stop);

}  // namespace kiln::accel
