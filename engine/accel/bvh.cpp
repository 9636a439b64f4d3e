#include "engine/accel/bvh.h"

#include <algorithm>

#include "engine/base/tasks.h"

namespace kiln::accel {
namespace {

constexpr size_t kGrain = 1 << 13;

Box transformed(const Box& box, const kernel::Transform& m) {
  const Lanes half = (box.high - box.low) * 0.5f;
  const Lanes middle = box.doubled_center() * 0.5f;
  const kernel::float3 center = {middle[0], middle[1], middle[2]};
  // The margin covers the rounding of this transform, and of the ray's into the object.
  const kernel::float3 reach =
      kernel::float3{half[0], half[1], half[2]} * 1.00001f + abs(center) * 1e-6f;
  const Lanes extent = lanes(kernel::float3{dot(abs(m.x.axis), reach), dot(abs(m.y.axis), reach),
                                            dot(abs(m.z.axis), reach)} +
                             abs(translation(m)) * 1e-6f);
  const Lanes moved = lanes(transform_point(m, center));
  return {moved - extent, moved + extent};
}

// Holds the box at every time: its places a small turn apart, and the most that it bulges between.
Box swept(const Box& box, std::span<const kernel::Pose> poses) {
  const Lanes farthest = upper(-box.low, box.high);
  const float reach = length(kernel::float3{farthest[0], farthest[1], farthest[2]});
  const auto stretch = [](const kernel::Pose& pose) {
    return largest(abs(pose.scale)) + length(pose.shear);
  };
  Box all = Box::empty();
  for (size_t step = 0; step + 1 < poses.size(); ++step) {
    const kernel::Pose &from = poses[step], &to = poses[step + 1];
    const float angle = 2 * kernel::safe_acos(dot(from.rotation, to.rotation)) + 1e-3f;
    const auto parts = uint32_t(1 + angle * 5);
    const float growth = largest(abs(to.scale - from.scale)) + length(to.shear - from.shear);
    const float bulge = reach * angle *
                        (angle * std::max(stretch(from), stretch(to)) + 2 * growth) /
                        float(8 * parts * parts);
    for (uint32_t part = 0; part <= parts; ++part) {
      const Box there = transformed(box, transform_at(&from, 2, float(part) / float(parts)));
      all.grow({there.low - bulge, there.high + bulge});
    }
  }
  return all;
}

// The boxes of a root's children. Turned one by one, they bound an instance more tightly than the
// root's own box would.
std::vector<Box> outline_of(const WideTree& tree) {
  std::vector<Box> outline;
  for (uint32_t slot = 0; slot < kernel::kBvhWidth; ++slot) {
    if ((tree.nodes[0].contents & kernel::slot_bits(slot)) != 0)
      outline.push_back(Box::of(decode_box(tree.nodes[0], slot)));
  }
  return outline;
}

void drop_unusable(Bulk<Reference>& references) {
  std::erase_if(references,
                [](const Reference& reference) { return reference.item == kernel::kNone; });
}

}  // namespace

WideTree build_triangle_tree(Bulk<Reference> references, const std::stop_token& stop) {
  drop_unusable(references);
  return build_wide_tree(std::move(references), kernel::Leaves::Triangles, stop);
}

Bulk<kernel::BvhNode> relocated(const WideTree& tree, uint32_t first_node, uint32_t first_leaf) {
  Bulk<kernel::BvhNode> nodes(tree.nodes.size());
  parallel_for_each(nodes.size(), kGrain,
                    [&](size_t i) { nodes[i] = relocated(tree.nodes[i], first_node, first_leaf); });
  return nodes;
}

Bulk<kernel::BvhNode> build_top_level(std::span<const PlacedTree> trees,
                                      std::span<const TopItem> items, uint32_t first_node,
                                      const std::stop_token& stop) {
  const auto root_of = [&](const TopItem& item) {
    const PlacedTree& placed = trees[item.placed_tree];
    return relocated(placed.tree->nodes[0], placed.first_node, placed.first_leaf);
  };
  if (items.size() == 1 && items[0].instance == kernel::kNone) return {root_of(items[0])};

  std::vector<std::vector<Box>> outlines;
  for (const PlacedTree& placed : trees) outlines.push_back(outline_of(*placed.tree));
  Bulk<Reference> references(items.size());
  parallel_for_each(items.size(), kGrain / 8, [&](size_t i) {
    const TopItem& item = items[i];
    Box box = Box::empty();
    for (const Box& part : outlines[item.placed_tree]) {
      box.grow(item.instance == kernel::kNone ? part
               : item.poses.empty()           ? transformed(part, *item.to_world)
                                              : swept(part, item.poses));
    }
    references[i] = Reference::to(box.bounds().is_usable() ? i : kernel::kNone, box.bounds());
  });
  drop_unusable(references);
  std::vector<uint32_t> kept;
  for (Reference& reference : references) {
    kept.push_back(reference.item);
    reference.item = kept.size() - 1;
  }

  WideTree top = build_wide_tree(std::move(references), kernel::Leaves::Nodes, stop);
  for (kernel::BvhNode& node : top.nodes) node.first_child += first_node;
  parallel_for_each(kept.size(), kGrain, [&](size_t i) {
    const TopItem& item = items[kept[i]];
    top.nodes[top.leaves[i]] = item.instance == kernel::kNone
                                   ? root_of(item)
                                   : std::bit_cast<kernel::BvhNode>(kernel::InstanceNode{
                                         .root = trees[item.placed_tree].first_node,
                                         .instance = item.instance,
                                         .visibility = item.visibility,
                                         .exponents = 0,
                                         .to_object = *item.to_object,
                                         .unused = {}});
  });
  return std::move(top.nodes);
}

}  // namespace kiln::accel
