#include "engine/light/light_tree.h"

#include <algorithm>
#include <array>
#include <bit>

#include "engine/base/tasks.h"
#include "engine/light/light_bounds.h"

namespace kiln::light {
namespace {

constexpr int kBins = 12;
constexpr size_t kTaskSize = 128;
// The smallest groups of a large tree take most of its time, and matter least.
constexpr size_t kManyEmitters = 1000;
constexpr size_t kDetailSize = 16;

struct Entry {
  LightBounds bounds;
  uint32_t emitter;
};

// Reorders at least two entries, and returns how many are on the first side.
size_t split(std::span<Entry> entries, bool in_half) {
  kernel::float3 low = entries[0].bounds.center();
  kernel::float3 high = low;
  for (const Entry& entry : entries) {
    low = min(low, entry.bounds.center());
    high = max(high, entry.bounds.center());
  }
  const kernel::float3 size = high - low;
  const auto bin_of = [&](const Entry& entry, int axis) {
    return std::min(
        int(component(entry.bounds.center() - low, axis) / component(size, axis) * kBins),
        kBins - 1);
  };

  float least = kernel::kLargest;
  int best_axis = size.x == largest(size) ? 0 : size.y == largest(size) ? 1 : 2;
  int best_bin = 0;
  for (int axis = 0; axis < 3 && !in_half && entries.size() > 2; ++axis) {
    if (!(component(size, axis) > largest(size) / 4)) continue;
    std::array<LightBounds, kBins> bins;
    for (const Entry& entry : entries) bins[bin_of(entry, axis)].merge(entry.bounds);
    std::array<LightBounds, kBins> after = bins;
    for (int bin = kBins - 2; bin > 0; --bin) after[bin].merge(after[bin + 1]);
    LightBounds before;
    for (int bin = 1; bin < kBins; ++bin) {
      if (bins[bin - 1].is_empty() || after[bin].is_empty()) continue;
      before.merge(bins[bin - 1]);
      const float cost = before.cost() + after[bin].cost();
      if (!(cost < least)) continue;
      least = cost;
      best_axis = axis;
      best_bin = bin;
    }
  }
  if (best_bin > 0) {
    const auto second = std::ranges::partition(
        entries, [&](const Entry& entry) { return bin_of(entry, best_axis) < best_bin; });
    return entries.size() - second.size();
  }
  std::ranges::nth_element(
      entries, entries.begin() + ptrdiff_t(entries.size() / 2), {},
      [&](const Entry& entry) { return component(entry.bounds.center(), best_axis); });
  return entries.size() / 2;
}

struct TreeBuilder {
  std::span<kernel::Emitter> emitters;
  std::vector<kernel::LightNode>& nodes;

  // A subtree over n entries has 2n - 2 nodes below its root, which start at `children`.
  LightBounds build(std::span<Entry> entries, uint32_t node, uint32_t children, uint32_t depth,
                    uint32_t trail) const {
    if (entries.size() == 1) {
      emitters[entries[0].emitter].head.trail = trail;
      nodes[node] = entries[0].bounds.node(kernel::kLeafBit | entries[0].emitter);
      return entries[0].bounds;
    }
    const bool short_of_depth =
        depth + std::bit_width(entries.size() - 1) >= kernel::kMaxLightTreeDepth;
    const bool is_detail = emitters.size() > kManyEmitters && entries.size() <= kDetailSize;
    const size_t first = split(entries, short_of_depth || is_detail);
    std::array<LightBounds, 2> sides;
    parallel_for_each(2, entries.size() > kTaskSize ? 1 : 2, [&](size_t side) {
      sides[side] = side == 0
                        ? build(entries.first(first), children, children + 2, depth + 1, trail)
                        : build(entries.subspan(first), children + 1, children + 2 * first,
                                depth + 1, trail | 1U << depth);
    });
    sides[0].merge(sides[1]);
    nodes[node] = sides[0].node(children);
    return sides[0];
  }
};

}  // namespace

std::vector<kernel::LightNode> build_light_tree(std::span<kernel::Emitter> emitters,
                                                std::span<const float> brightness, uint32_t first) {
  if (first == emitters.size()) return {};
  std::vector<Entry> entries(emitters.size() - first);
  parallel_for_each(entries.size(), 4096, [&](size_t i) {
    entries[i] = {LightBounds::of(emitters[first + i], brightness[first + i]), uint32_t(first + i)};
  });
  std::vector<kernel::LightNode> nodes(2 * entries.size() - 1);
  TreeBuilder{emitters, nodes}.build(entries, 0, 1, 0, 0);
  return nodes;
}

}  // namespace kiln::light
