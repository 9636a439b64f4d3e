#pragma once

// Puts up to eight boxes on a node's grid.

#include "kernel/base/bounds.h"
#include "kernel/trace/bvh.h"

namespace kiln::kernel {

struct SlotBoxes {
  Bounds boxes[kBvhWidth];
  uint32_t count = 0;

  KERNEL_FN Bounds all() const {
    Bounds bounds = count == 0 ? Bounds{} : boxes[0];
    for (uint32_t i = 1; i < count; ++i) bounds.grow(boxes[i]);
    return bounds;
  }
};

struct Slots {
  static constexpr uint8_t kEmpty = 255;

  uint8_t box[kBvhWidth];  // The one in each slot.
};

// Gives each box the slot on its side of the centre. The box and free slot that agree best go
// first.
KERNEL_FN Slots assign_slots(const SlotBoxes& children) {
  const float3 center = children.all().doubled_center();
  float fits[kBvhWidth][kBvhWidth];
  for (uint32_t i = 0; i < children.count; ++i) {
    const float3 offset = children.boxes[i].doubled_center() - center;
    for (uint32_t slot = 0; slot < kBvhWidth; ++slot) {
      fits[i][slot] = ((slot & 1) != 0 ? offset.x : -offset.x) +
                      ((slot & 2) != 0 ? offset.y : -offset.y) +
                      ((slot & 4) != 0 ? offset.z : -offset.z);
    }
  }
  Slots slots;
  for (uint8_t& box : slots.box) box = Slots::kEmpty;
  uint32_t free_slots = (1U << kBvhWidth) - 1;
  for (uint32_t waiting = (1U << children.count) - 1; waiting != 0;) {
    uint32_t best_box = lowest_bit(waiting), best_slot = lowest_bit(free_slots);
    float best = fits[best_box][best_slot];
    for (uint32_t left = waiting; left != 0; left &= left - 1) {
      for (uint32_t open = free_slots; open != 0; open &= open - 1) {
        const uint32_t box = lowest_bit(left), slot = lowest_bit(open);
        if (fits[box][slot] <= best) continue;
        best = fits[box][slot];
        best_box = box;
        best_slot = slot;
      }
    }
    slots.box[best_slot] = uint8_t(best_box);
    waiting ^= 1U << best_box;
    free_slots ^= 1U << best_slot;
  }
  return slots;
}

KERNEL_FN uint32_t cell_exponent(const BvhNode& node, int axis) {
  return node.exponents >> 8 * axis & 255;
}

// Rounds the boxes outwards to a new grid, and changes nothing else of the node.
KERNEL_FN void encode_boxes(const SlotBoxes& children, const Slots& slots, BvhNode& node) {
  const Bounds bounds = children.all();
  node.exponents = 0;
  node.origin = bounds.low;
  KERNEL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const float origin = component(bounds.low, axis);
    // The next power of two, and never so small that the GPU would flush its products to zero.
    const float least_cell = (component(bounds.high, axis) - origin) * (1 / 254.99f);
    node.exponents |= max((as_uint(least_cell) >> 23) + 1, 32U) << 8 * axis;
    const float cells_per_unit = as_float((254 - cell_exponent(node, axis)) << 23);
    BvhNode::Axis planes = {};
    KERNEL_UNROLL
    for (uint32_t slot = 0; slot < kBvhWidth; ++slot) {
      if (slots.box[slot] == Slots::kEmpty) continue;
      const Bounds& box = children.boxes[slots.box[slot]];
      const float high = (component(box.high, axis) - origin) * cells_per_unit;
      const auto first = uint32_t((component(box.low, axis) - origin) * cells_per_unit);
      const auto last = uint32_t(high);
      planes.low[slot / 4] |= first << 8 * (slot % 4);
      planes.high[slot / 4] |= (float(last) < high ? last + 1 : last) << 8 * (slot % 4);
    }
    node.axes[axis] = planes;
  }
}

// The box of a slot, as the grid has it.
KERNEL_FN Bounds decode_box(const BvhNode& node, uint32_t slot) {
  const auto plane = [&](int axis, const uint32_t* bytes) {
    return as_float(cell_exponent(node, axis) << 23) *
           float(bytes[slot / 4] >> 8 * (slot % 4) & 255);
  };
  const BvhNode::Axis* axes = node.axes;
  return {
      node.origin + float3{plane(0, axes[0].low), plane(1, axes[1].low), plane(2, axes[2].low)},
      node.origin + float3{plane(0, axes[0].high), plane(1, axes[1].high), plane(2, axes[2].high)}};
}

}  // namespace kiln::kernel
