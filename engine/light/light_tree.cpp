#include "engine/light/light_tree.h"

#include <algorithm>
#include <array>
#include <utility>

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

struct Group {
  std::span<Entry> entries;
  float vagueness;  // How much is gained by telling its entries apart.

  Group(std::span<Entry> members, bool by_count)
      : entries(members), vagueness(float(members.size())) {
    if (by_count) return;
    kernel::float3 low = entries[0].bounds.low;
    kernel::float3 high = low;
    float intensity = 0;
    for (const Entry& entry : entries) {
      low = min(low, entry.bounds.low);
      high = max(high, entry.bounds.high);
      intensity += entry.bounds.intensity;
    }
    vagueness = intensity * length_squared(high - low);
  }
};

// The entries of a node's children. `evenly` leaves the tree as shallow as it can be.
std::vector<Group> divide(std::span<Entry> entries, size_t width, bool evenly) {
  std::vector<Group> groups = {{entries, true}};
  while (groups.size() < std::min(entries.size(), width)) {
    const auto vaguest = std::ranges::max_element(groups, {}, [](const Group& group) {
      return std::pair(group.entries.size() > 1, group.vagueness);
    });
    const std::span<Entry> whole = vaguest->entries;
    const size_t first = split(whole, evenly);
    *vaguest = {whole.subspan(first), evenly};
    groups.insert(vaguest, {whole.first(first), evenly});
  }
  return groups;
}

// Where a subtree goes. Over n entries it has room for 2n - 2 nodes from `children` on.
struct Place {
  uint32_t node = 0;
  uint32_t children = kernel::kRootChildren;
  bool is_last = true;
  uint32_t depth = 0;
  uint32_t trail = 0;
  uint32_t trail_bits = 0;
};

struct TreeBuilder {
  std::span<kernel::Emitter> emitters;
  std::vector<kernel::LightNode>& nodes;

  LightBounds build(std::span<Entry> entries, const Place& place) const {
    if (entries.size() == 1 && place.depth > 0) {
      const auto& [bounds, emitter] = entries[0];
      emitters[emitter].head.trail = place.trail;
      const bool is_mesh = emitters[emitter].head.kind == kernel::EmitterKind::Mesh;
      nodes[place.node] =
          bounds.node(kernel::kLeafBit | (is_mesh ? kernel::kMeshBit : 0) | emitter, place.is_last);
      return bounds;
    }
    const uint32_t bits = place.depth == 0 ? kernel::kRootForkBits : kernel::kForkBits;
    const uint32_t bits_below = (kernel::kMaxLightTreeDepth - 1 - place.depth) * kernel::kForkBits;
    const bool short_of_depth = entries.size() > size_t{1} << bits_below;
    const bool is_detail = emitters.size() > kManyEmitters && entries.size() <= kDetailSize;
    const std::vector<Group> groups = divide(entries, 1U << bits, short_of_depth || is_detail);

    std::array<Place, kernel::kMostLightChildren> places;
    uint32_t room = place.children + groups.size();
    for (uint32_t i = 0; i < groups.size(); ++i) {
      places[i] = {.node = place.children + i,
                   .children = room,
                   .is_last = i + 1 == groups.size(),
                   .depth = place.depth + 1,
                   .trail = place.trail | i << place.trail_bits,
                   .trail_bits = place.trail_bits + bits};
      room += 2 * groups[i].entries.size() - 2;
    }
    std::array<LightBounds, kernel::kMostLightChildren> parts;
    parallel_for_each(groups.size(), entries.size() > kTaskSize ? 1 : groups.size(),
                      [&](size_t i) { parts[i] = build(groups[i].entries, places[i]); });
    LightBounds bounds;
    for (const LightBounds& part : parts) bounds.merge(part);
    nodes[place.node] = bounds.node(place.children, place.is_last);
    return bounds;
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
  std::vector<kernel::LightNode> nodes(2 * entries.size());
  TreeBuilder{emitters, nodes}.build(entries, {});
  return nodes;
}

}  // namespace kiln::light
