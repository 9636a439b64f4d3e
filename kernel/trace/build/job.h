#pragma once

// What the device needs to build many trees at once. All their items are numbered in one row.

#include "kernel/trace/build/collapse.h"
#include "kernel/trace/build/leaves.h"

namespace kiln::kernel {

// In the order in which they run.
enum class BuildStep : uint32_t {
  OpenRoots,    // For each tree.
  BoundItems,   // For each item.
  CloseRoots,   // For each tree.
  Measure,      // For each place. These three repeat for each level of the binary trees.
  ChooseSplit,  // For each binary node of the level.
  Partition,    // For each place.
  Combine,      // For each binary node of a level, from the lowest level up.
  SizeTrees,    // For each tree.
  WriteNodes,   // For each wide node of a level, from the roots down.
  WriteLeaves,  // For each place, once the trees have room among the scene's leaves.
};

struct BuildPart {
  LeafOwner owner;
  uint32_t first_item;
  uint32_t first_primitive;  // In GeometryView::primitives.
  uint32_t count;            // In one state.
  uint32_t tree;
};

struct BuildTree {
  uint32_t first_item, count, states;
  uint32_t first_leaf;  // For WriteLeaves.
};

struct TreeSize {
  uint32_t nodes, leaves;
};

// What is at one place of the order that the splits sort the items into.
struct alignas(8) Entry {
  uint32_t item;
  uint32_t node;  // The one that is split next, or kNone once the item is alone.
};

struct alignas(16) ItemBounds : Bounds {};

// Each word holds the least of the keys that it was given, so that threads can grow it together.
// The lower limits of the axes come first, and then the upper ones.
template <int kAxes>
struct SharedRange {
  uint32_t keys[2 * kAxes];
};

struct alignas(16) Bin {
  SharedRange<3> bounds;
  uint32_t count;
};

// The best split of a small node that has one item as the first of its right side.
struct alignas(8) Candidate {
  float cost;
  uint16_t axis, left_count;
};

struct alignas(16) BinaryNode {
  uint32_t begin, middle, end;
  uint32_t children[2];  // kNone for a single item.
  struct Splitting {
    SharedRange<4> centers;  // The doubled ones. The items' numbers are the fourth axis.
    uint32_t axis;
    uint32_t pivot;  // The first bin or the first item of the right side.
    uint32_t taken[2];
  };
  struct Collapsing {
    Subtree subtree;
    Collapse collapse;
  };
  union {
    Splitting splitting;
    Collapsing collapsing;
  };

  KERNEL_FN uint32_t size() const { return end - begin; }
};

constexpr uint32_t kPlacesPerBin = 4;  // A node has the bins that its places come with.

struct BuildJob {
  const Primitive* primitives;
  const Vertex* vertices;
  const BuildPart* parts;
  const BuildTree* trees;
  uint32_t part_count;

  ItemBounds* bounds;
  Entry* entries[2];  // Each level reads one and writes the other.
  Bin* bins;          // One for each axis, side by side.
  Candidate* candidates;
  BinaryNode* binary;  // The roots come first, and then each level.
  uint32_t* count;     // Of the binary nodes, and later of the placements.

  TreeSize* sizes;
  Placement* placements;
  BvhNode* nodes;
  uint32_t* order;  // The items in leaf order. For WriteLeaves, kNone fills each tree's end.
  LeafTriangle* leaves;
};

}  // namespace kiln::kernel
