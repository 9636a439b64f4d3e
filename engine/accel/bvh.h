#pragma once

// The two levels of the tree that kernels traverse.

#include <span>
#include <vector>

#include "engine/accel/wide_tree.h"

namespace kiln::accel {

// Leaves out the references whose item is kNone.
WideTree build_triangle_tree(Bulk<Reference> references, const std::stop_token& stop);

// The tree's nodes for when they and its triangles start at these places in the scene's arrays.
Bulk<kernel::BvhNode> relocated(const WideTree& tree, uint32_t first_node, uint32_t first_leaf);

// A tree of triangles, once it has its place.
struct PlacedTree {
  const WideTree* tree;
  uint32_t first_node;
  uint32_t first_leaf;
};

struct TopItem {
  uint32_t placed_tree;
  uint32_t instance = kernel::kNone;  // kNone for a tree in world space.
  uint32_t visibility = 0;
  const kernel::Transform* to_world = nullptr;
  const kernel::Transform* to_object = nullptr;
  std::span<const kernel::Pose> poses = {};  // Empty when it stands still.
};

// Enough nodes for any top level over that many items.
constexpr size_t top_level_room(size_t items) { return 2 * items + 1; }

// For when its nodes start at `first_node` in the scene's array. The first is the root.
Bulk<kernel::BvhNode> build_top_level(std::span<const PlacedTree> trees,
                                      std::span<const TopItem> items, uint32_t first_node,
                                      const std::stop_token& stop);

}  // namespace kiln::accel
