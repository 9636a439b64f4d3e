#include "engine/accel/leaves.h"

#include <algorithm>

#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
#include "kernel/base/packing.h"
#include "kernel/geometry/primitive.h"

namespace kiln::accel {
namespace {

using kernel::LeafTriangle;

LeafTriangle leaf_of(const TreeContents::Part& part, uint32_t primitive, size_t state) {
  const geometry::Primitives& all = *part.primitives;
  const auto& [corners, normals] = all.records[state * all.count() + primitive];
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

// Fills the first `used` places of each run. item_at(place) says with which primitive.
Bulk<LeafTriangle> gather(const TreeContents& contents, size_t used, const auto& item_at) {
  std::vector<size_t> starts = {0};
  for (const TreeContents::Part& part : contents.parts)
    starts.push_back(starts.back() + part.primitives->count());
  Bulk<LeafTriangle> leaves(leaf_count(contents));
  for (size_t state = 0; state < contents.states; ++state) {
    const auto run = std::span(leaves).subspan(state * starts.back(), starts.back());
    parallel_for(used, 1 << 13, [&](size_t begin, size_t end) {
      size_t part = 0;
      for (size_t place = begin; place < end; ++place) {
        const size_t item = item_at(place);
        if (item < starts[part] || item >= starts[part + 1])
          part = std::ranges::upper_bound(starts, item) - starts.begin() - 1;
        run[place] = leaf_of(contents.parts[part], item - starts[part], state);
      }
    });
    std::ranges::fill(run.subspan(used), LeafTriangle{});
  }
  return leaves;
}

}  // namespace

size_t leaf_count(const TreeContents& contents) {
  size_t count = 0;
  for (const TreeContents::Part& part : contents.parts) count += part.primitives->count();
  geometry::check_primitive_count(count * contents.states);
  return count * contents.states;
}

Bulk<LeafTriangle> leaves_of(const TreeContents& contents) {
  return gather(contents, leaf_count(contents) / contents.states, std::identity());
}

Bulk<LeafTriangle> leaves_of(const TreeContents& contents, std::span<const uint32_t> order) {
  return gather(contents, order.size(), [&](size_t place) { return order[place]; });
}

}  // namespace kiln::accel
