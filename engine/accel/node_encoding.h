#pragma once

#include <array>
#include <span>

#include "engine/accel/box.h"
#include "kernel/trace/bvh.h"

namespace kiln::accel {

using Slots = std::array<int, kernel::kBvhWidth>;  // The box in each slot, or -1.

// Resets `node`, gives each box the slot on its side of the centre, and rounds it outwards to the
// node's grid.
Slots encode_boxes(std::span<const Box> boxes, kernel::BvhNode& node);

// Changes only the boxes of a node. `boxes` are numbered as in `slots`.
void replace_boxes(std::span<const Box> boxes, const Slots& slots, kernel::BvhNode& node);

// The box of a slot, as the grid has it.
Box decode_box(const kernel::BvhNode& node, uint32_t slot);

}  // namespace kiln::accel
