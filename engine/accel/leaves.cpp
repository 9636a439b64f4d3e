#include "engine/accel/leaves.h"

#include <algorithm>

#include "engine/accel/primitive_bounds.h"
#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
#include "kernel/base/packing.h"
#include "kernel/geometry/primitive.h"

namespace kiln::accel {
namespace {

using kernel::LeafTriangle;

LeafTriangle leaf_of(const TreeContents::Part& part, uint32_t primitive, size_t state) {
  const geometry::Primitives& all = *part.primitives;
  const auto& [corners, normals] =
      all.records[state == 0 ? primitive : state * all.count() + primitive];
  const kernel::Vertex &a = all.vertices[corners.a], &b = all.vertices[corners.b];
  if (corners.label.kind() == kernel::PrimitiveKind::Triangle) {
    const auto placed = [&](const kernel::Vertex& vertex) {
      return part.instance == kernel::kNone
                 ? vertex.position
                 : merged_position(to_kernel(part.to_world), vertex.position);
    };
    return {.a = placed(a),
            .primitive = primitive,
            .b = placed(b),
            .instance = part.instance,
            .c = placed(all.vertices[corners.c]),
            .label = {corners.label.bits | part.visibility}};
  }
  const auto segment = kernel::bit_cast<kernel::SegmentOfCurve>(normals);
  const auto coarse = [](uint32_t tangent) {
    return pack_coarsely(kernel::unpack_direction(tangent));
  };
  // As in Cycles, the Raycast node misses curves and points.
  return kernel::bit_cast<LeafTriangle>(
      kernel::LeafSegment{.a = a.position,
                          .primitive = primitive,
                          .b = b.position,
                          .curve = corners.c,
                          .radius_a = a.radius,
                          .radius_b = b.radius,
                          .tangents = coarse(segment.tangent_a) | coarse(segment.tangent_b) << 16,
                          .label = {corners.label.bits | kernel::kAllRays}});
}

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
    return leaf_of(contents.parts[part], item - starts[part], state);
  }
};

}  // namespace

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
      PrimitiveBounds bounds;
      for (size_t state = 0; state < contents.states; ++state)
        bounds.add_state(reader.leaf(item, state));
      references[item] = bounds.reference(item);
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
