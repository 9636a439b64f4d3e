#include "engine/accel/leaves.h"

#include <algorithm>

#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"

namespace kiln::accel {
namespace {

using kernel::LeafTriangle;

constexpr size_t kGrain = 1 << 12;

// Where each part's primitives start, and then their number.
std::vector<size_t> starts_of(const TreeContents& contents) {
  std::vector<size_t> starts = {0};
  for (const TreeContents::Part& part : contents.parts)
    starts.push_back(starts.back() + part.primitives->count());
  return starts;
}

// Finds leaves by their numbers. Most are in the same part as the one before.
struct LeafReader {
  const TreeContents& contents;
  std::span<const size_t> starts;
  size_t part = 0;

  LeafTriangle leaf(size_t item, size_t state) {
    if (item < starts[part] || item >= starts[part + 1])
      part = std::ranges::upper_bound(starts, item) - starts.begin() - 1;
    const geometry::Primitives& all = *contents.parts[part].primitives;
    const size_t number = item - starts[part];
    return leaf_of(contents.parts[part].owner(), number,
                   all.records[state == 0 ? number : state * all.count() + number],
                   all.vertices.data());
  }
};

}  // namespace

kernel::LeafOwner TreeContents::Part::owner() const {
  return {to_kernel(to_world), instance, visibility};
}

size_t leaf_count(const TreeContents& contents) {
  size_t count = 0;
  for (const TreeContents::Part& part : contents.parts) count += part.primitives->count();
  geometry::check_primitive_count(count * contents.states);
  return count * contents.states;
}

Bulk<Reference> references_to(const TreeContents& contents) {
  const std::vector<size_t> starts = starts_of(contents);
  Bulk<Reference> references(leaf_count(contents) / contents.states);
  parallel_for(references.size(), kGrain, [&](size_t begin, size_t end) {
    LeafReader reader = {contents, starts};
    for (size_t item = begin; item < end; ++item) {
      kernel::PrimitiveBounds bounds;
      for (size_t state = 0; state < contents.states; ++state)
        bounds.add_state(reader.leaf(item, state));
      references[item] = reference_to(item, bounds);
    }
  });
  return references;
}

void write_leaves(const TreeContents& contents, std::span<const uint32_t> order, size_t first,
                  std::span<LeafTriangle> out) {
  const std::vector<size_t> starts = starts_of(contents);
  parallel_for(out.size(), kGrain, [&](size_t begin, size_t end) {
    LeafReader reader = {contents, starts};
    for (size_t i = begin; i < end; ++i) {
      const size_t state = contents.states == 1 ? 0 : (first + i) / starts.back();
      const size_t place = first + i - state * starts.back();
      out[i] = place < order.size() ? reader.leaf(order[place], state) : LeafTriangle{};
    }
  });
}

}  // namespace kiln::accel
