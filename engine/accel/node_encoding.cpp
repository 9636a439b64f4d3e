#include "engine/accel/node_encoding.h"

#include <algorithm>

namespace kiln::accel {
namespace {

using kernel::kBvhWidth;

// Greedy: the pair of a box and a free slot that agree best goes first.
Slots assign_slots(std::span<const Box> boxes, const Box& bounds) {
  std::array<std::array<float, kBvhWidth>, kBvhWidth> fits;
  for (size_t i = 0; i < boxes.size(); ++i) {
    const Lanes offset = boxes[i].doubled_center() - bounds.doubled_center();
    for (uint32_t slot = 0; slot < kBvhWidth; ++slot) {
      fits[i][slot] = ((slot & 1) != 0 ? offset[0] : -offset[0]) +
                      ((slot & 2) != 0 ? offset[1] : -offset[1]) +
                      ((slot & 4) != 0 ? offset[2] : -offset[2]);
    }
  }
  Slots slots;
  slots.fill(-1);
  uint32_t free_slots = (1U << kBvhWidth) - 1;
  for (uint32_t waiting = (1U << boxes.size()) - 1; waiting != 0;) {
    int best_box = std::countr_zero(waiting);
    int best_slot = std::countr_zero(free_slots);
    for (uint32_t left = waiting; left != 0; left &= left - 1) {
      for (uint32_t open = free_slots; open != 0; open &= open - 1) {
        const int box = std::countr_zero(left);
        const int slot = std::countr_zero(open);
        if (fits[box][slot] <= fits[best_box][best_slot]) continue;
        best_box = box;
        best_slot = slot;
      }
    }
    slots[best_slot] = best_box;
    waiting ^= 1U << best_box;
    free_slots ^= 1U << best_slot;
  }
  return slots;
}

float cell_size(uint32_t exponents, int axis) {
  return kernel::as_float((exponents >> 8 * axis & 255) << 23);
}

Box bounds_of(std::span<const Box> boxes) {
  Box bounds = boxes.empty() ? Box{} : boxes[0];
  for (const Box& box : boxes) bounds.grow(box);
  return bounds;
}

}  // namespace

Slots encode_boxes(std::span<const Box> boxes, kernel::BvhNode& node) {
  const Slots slots = assign_slots(boxes, bounds_of(boxes));
  node = {};
  replace_boxes(boxes, slots, node);
  return slots;
}

void replace_boxes(std::span<const Box> boxes, const Slots& slots, kernel::BvhNode& node) {
  const Box bounds = bounds_of(boxes);
  node.exponents = 0;
  node.origin = {bounds.low[0], bounds.low[1], bounds.low[2]};
  for (int axis = 0; axis < 3; ++axis) {
    // The next power of two, and never so small that the GPU would flush its products to zero.
    const float least_cell = (bounds.high[axis] - bounds.low[axis]) * (1 / 254.99f);
    node.exponents |= std::max((kernel::as_uint(least_cell) >> 23) + 1, 32U) << 8 * axis;
    const float cells_per_unit = 1 / cell_size(node.exponents, axis);
    node.axes[axis] = {};
    for (uint32_t slot = 0; slot < kBvhWidth; ++slot) {
      if (slots[slot] < 0) continue;
      const Box& box = boxes[slots[slot]];
      const float high = (box.high[axis] - bounds.low[axis]) * cells_per_unit;
      const auto first = static_cast<uint32_t>((box.low[axis] - bounds.low[axis]) * cells_per_unit);
      const auto last = static_cast<uint32_t>(high);
      node.axes[axis].low[slot / 4] |= first << 8 * (slot % 4);
      node.axes[axis].high[slot / 4] |= (float(last) < high ? last + 1 : last) << 8 * (slot % 4);
    }
  }
}

Box decode_box(const kernel::BvhNode& node, uint32_t slot) {
  Box box = Box::around(lanes(node.origin));
  for (int axis = 0; axis < 3; ++axis) {
    const float cell = cell_size(node.exponents, axis);
    box.low[axis] += cell * float(node.axes[axis].low[slot / 4] >> 8 * (slot % 4) & 255);
    box.high[axis] += cell * float(node.axes[axis].high[slot / 4] >> 8 * (slot % 4) & 255);
  }
  return box;
}

}  // namespace kiln::accel
