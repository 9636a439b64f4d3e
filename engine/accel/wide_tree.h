#pragma once

#include <stop_token>

#include "engine/accel/box.h"
#include "engine/base/bulk.h"
#include "kernel/trace/bvh.h"

namespace kiln::accel {

enum class Leaves {
  Triangles,  // Up to three in a slot.
  Nodes,      // One in a slot, in a node of its own that the caller fills.
};

struct WideTree {
  Bulk<kernel::BvhNode> nodes;  // The root is first, also when the tree is empty.
  // For triangles, the items in leaf order. For nodes, the node of each item.
  Bulk<uint32_t> leaves;
};

// With Leaves::Nodes, the items must be numbered from 0 without gaps.
WideTree build_wide_tree(Bulk<Reference> references, Leaves leaves, const std::stop_token& stop);

}  // namespace kiln::accel
