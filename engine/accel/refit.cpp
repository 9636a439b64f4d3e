#include "engine/accel/refit.h"

#include <algorithm>
#include <atomic>

#include "engine/base/tasks.h"

namespace kiln::accel {
namespace {

using kernel::kBvhWidth;

struct Fitted {
  Box box = Box::empty();
  double boxes_area = 0, primitives_area = 0;

  void add(const Fitted& part) {
    box.grow(part.box);
    boxes_area += part.boxes_area;
    primitives_area += part.primitives_area;
  }
};

class Refitter {
 public:
  Refitter(WideTree& tree, std::span<const Reference> references)
      : tree_(tree), references_(references) {}

  bool holds_what_can_be_hit() const {
    std::atomic<size_t> usable = 0;
    std::atomic<bool> holds_others = false;
    parallel_for(references_.size(), kGrain, [&](size_t begin, size_t end) {
      usable += std::ranges::count_if(references_.subspan(begin, end - begin), is_usable);
    });
    parallel_for_each(tree_.leaves.size(), kGrain, [&](size_t i) {
      const uint32_t item = tree_.leaves[i];
      if (item >= references_.size() || !is_usable(references_[item])) holds_others = true;
    });
    return usable == tree_.leaves.size() && !holds_others;
  }

  // `size` is about how many primitives lie below the node.
  Fitted fit_node(uint32_t index, size_t size) const {
    kernel::BvhNode& node = tree_.nodes[index];
    std::array<Fitted, kBvhWidth> parts;
    const auto fit = [&](size_t slot) { parts[slot] = fit_slot(node, slot, size / kBvhWidth); };
    if (size > kGrain) {
      parallel_for_each(kBvhWidth, 1, fit);
    } else {
      for (uint32_t slot = 0; slot < kBvhWidth; ++slot) fit(slot);
    }

    Fitted all;
    kernel::Slots slots;
    kernel::SlotBoxes children;
    for (uint32_t slot = 0; slot < kBvhWidth; ++slot) {
      const bool is_used = (node.contents & kernel::slot_bits(slot)) != 0;
      slots.box[slot] = is_used ? children.count : kernel::Slots::kEmpty;
      if (!is_used) continue;
      children.boxes[children.count++] = parts[slot].box.bounds();
      all.add(parts[slot]);
      all.boxes_area += parts[slot].box.half_area();
    }
    encode_boxes(children, slots, node);
    return all;
  }

 private:
  static constexpr size_t kGrain = 1 << 13;

  static bool is_usable(const Reference& reference) { return reference.item != kernel::kNone; }

  Fitted fit_slot(const kernel::BvhNode& node, uint32_t slot, size_t size) const {
    const uint32_t children = node.contents >> 24;
    if ((children >> slot & 1) != 0)
      return fit_node(node.first_child + std::popcount(children & ((1U << slot) - 1)), size);
    const uint32_t before = std::popcount(node.contents & ((1U << 3 * slot) - 1));
    const uint32_t count = std::popcount(node.contents >> 3 * slot & 7);
    Fitted leaf;
    for (const uint32_t item : std::span(tree_.leaves).subspan(node.first_leaf + before, count)) {
      const Box box = references_[item].box();
      leaf.add({box, 0, box.half_area()});
    }
    return leaf;
  }

  WideTree& tree_;
  std::span<const Reference> references_;
};

}  // namespace

std::optional<double> refit(WideTree& tree, std::span<const Reference> references) {
  const Refitter refitter(tree, references);
  if (!refitter.holds_what_can_be_hit()) return std::nullopt;
  const Fitted all = refitter.fit_node(0, tree.leaves.size());
  return all.primitives_area > 0 ? all.boxes_area / all.primitives_area : 1;
}

}  // namespace kiln::accel
