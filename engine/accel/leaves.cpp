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

// item_at(place) says which primitive has a place in each run, or kNone.
void gather(const TreeContents& contents, size_t first, std::span<LeafTriangle> out,
            const auto& item_at) {
  std::vector<size_t> starts = {0};
  for (const TreeContents::Part& part : contents.parts)
    starts.push_back(starts.back() + part.primitives->count());
  parallel_for(out.size(), 1 << 12, [&](size_t begin, size_t end) {
    size_t part = 0;
    for (size_t i = begin; i < end; ++i) {
      const size_t state = contents.states == 1 ? 0 : (first + i) / starts.back();
      const size_t item = item_at(first + i - state * starts.back());
      if (item == kernel::kNone) {
        out[i] = {};
        continue;
      }
      if (item < starts[part] || item >= starts[part + 1])
        part = std::ranges::upper_bound(starts, item) - starts.begin() - 1;
      out[i] = leaf_of(contents.parts[part], item - starts[part], state);
    }
  });
}

}  // namespace

size_t leaf_count(const TreeContents& contents) {
  size_t count = 0;
  for (const TreeContents::Part& part : contents.parts) count += part.primitives->count();
  geometry::check_primitive_count(count * contents.states);
  return count * contents.states;
}

Bulk<LeafTriangle> leaves_of(const TreeContents& contents) {
  Bulk<LeafTriangle> leaves(leaf_count(contents));
  gather(contents, 0, leaves, std::identity());
  return leaves;
}

void write_leaves(const TreeContents& contents, std::span<const uint32_t> order, size_t first,
                  std::span<LeafTriangle> out) {
  gather(contents, first, out,
         [&](size_t place) { return place < order.size() ? order[place] : kernel::kNone; });
}

}  // namespace kiln::accel
