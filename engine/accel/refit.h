#pragma once

#include <optional>
#include <span>

#include "engine/accel/wide_tree.h"

namespace kiln::accel {

// Fits the boxes of a tree from build_triangle_tree() to primitives that have moved. Returns how
// loose it is then: the area of all its boxes over that of the primitives', which rays pay for.
// Returns nothing, and leaves the tree alone, if it holds others than those that can now be hit.
std::optional<double> refit(WideTree& tree, std::span<const Reference> references);

}  // namespace kiln::accel
