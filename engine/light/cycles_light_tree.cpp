#include "engine/light/cycles_light_tree.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "engine/light/light_bounds.h"

namespace kiln::light {
namespace {

using kernel::CyclesLightNode;
using kernel::CyclesNodeKind;
using kernel::Emitter;
using kernel::EmitterKind;
using kernel::float3;
using kernel::kPi;

// These two are Cycles'.
constexpr int kBins = 12;
constexpr size_t kMostInList = 8;
// These keep the tree cheap for millions of triangles, whose finest groups say little.
constexpr size_t kMostTriangleGroups = 2048;
constexpr size_t kMostVoters = 256;
constexpr uint32_t kDeepest = 48;

// An emitter, or all of one instance's triangles.
struct Member {
  LightBounds bounds;
  uint32_t emitter = 0;
  std::span<Member> triangles = {};
};

LightBounds merged(std::span<const Member> members) {
  LightBounds bounds;
  for (const Member& member : members) bounds.merge(member.bounds);
  return bounds;
}

float cost_of(const LightBounds& bounds) {
  const float3 size = bounds.high - bounds.low;
  const float area = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
  return bounds.intensity * bounds.directions() * (area > 0 ? area : length(size));
}

// Reorders at least two members. Returns how many are on the first side, or 0 to keep them a list.
size_t split(std::span<Member> members, const LightBounds& whole) {
  float3 low = whole.high, high = whole.low;
  for (const Member& member : members) {
    low = min(low, member.bounds.center());
    high = max(high, member.bounds.center());
  }
  const float3 size = high - low;
  const auto bin_of = [&](const Member& member, int axis) {
    const float share = component(member.bounds.center() - low, axis) / component(size, axis);
    return std::clamp(int(share * kBins), 0, kBins - 1);
  };

  const bool is_short = members.size() <= kMostInList;
  float least = is_short ? cost_of(whole) : kernel::kLargest;
  std::pair<int, int> best = {0, 0};
  for (int axis = 0; axis < 3; ++axis) {
    if (!(component(size, axis) > 0)) continue;
    std::array<LightBounds, kBins> bins;
    for (size_t i = 0; i < members.size(); i += 1 + members.size() / kMostVoters)
      bins[bin_of(members[i], axis)].merge(members[i].bounds);
    std::array<LightBounds, kBins> after = bins;
    for (int bin = kBins - 2; bin > 0; --bin) after[bin].merge(after[bin + 1]);
    LightBounds before;
    for (int bin = 1; bin < kBins; ++bin) {
      before.merge(bins[bin - 1]);
      if (before.is_empty() || after[bin].is_empty()) continue;
      const float thinness = largest(size) / component(size, axis);
      const float cost = (cost_of(before) + cost_of(after[bin])) * thinness;
      if (!(cost < least)) continue;
      least = cost;
      best = {axis, bin};
    }
  }
  if (best.second == 0) return is_short ? 0 : members.size() / 2;
  const auto second = std::ranges::partition(
      members, [&](const Member& member) { return bin_of(member, best.first) < best.second; });
  return members.size() - second.size();
}

class CyclesTreeBuilder {
 public:
  CyclesTreeBuilder(Lights& lights, size_t triangles_in_all)
      : lights_(lights), finest_(triangles_in_all / kMostTriangleGroups) {}

  std::vector<CyclesLightNode> run() && {
    std::vector<Member> distant, local;
    std::map<uint32_t, std::vector<Member>> meshes;
    for (uint32_t i = 0; i < lights_.emitters.size(); ++i) {
      const Emitter& emitter = lights_.emitters[i];
      const bool is_triangle = emitter.head.kind == EmitterKind::Triangle;
      (is_triangle                 ? meshes[emitter.shape.instance]
       : i < lights_.distant_count ? distant
                                   : local)
          .push_back({bounds_of(i), i});
    }
    for (auto& [instance, triangles] : meshes) local.push_back({merged(triangles), 0, triangles});

    std::vector<std::span<Member>> halves = {local, distant};
    std::erase_if(halves, [](std::span<Member> half) { return half.empty(); });
    add_children(0, halves, 0);
    return std::move(nodes_);
  }

 private:
  LightBounds bounds_of(uint32_t index) const {
    const Emitter& emitter = lights_.emitters[index];
    const Emitter::Shape& shape = emitter.shape;
    if (index < lights_.distant_count) {
      const bool is_world = emitter.head.kind == EmitterKind::World;
      return {.low = {},
              .high = {},
              .axis = is_world ? float3{0, 0, -1} : shape.axis,
              .facing_angle = is_world ? kPi : 0,
              .beam_angle = is_world ? 0 : kernel::safe_acos(1 - shape.radius),
              .intensity = is_world ? kPi * lights_.cycles_world_radiance : shape.u.x,
              .unlit_sets = emitter.beam.unlit_sets};
    }
    LightBounds bounds = LightBounds::of(emitter, lights_.brightness[index]);
    // Cycles does not count on a narrow spread's being brighter.
    if (emitter.head.kind == EmitterKind::Area)
      bounds.intensity *= std::max(kernel::square(std::sin(bounds.beam_angle)), 1e-3f);
    if (bounds.beam_angle != kPi / 2)
      bounds.beam_angle -= kBeamMargin;  // It can turn a close split.
    if (std::exchange(bounds.two_sided, false)) bounds.facing_angle = kPi;
    return bounds;
  }

  void add_children(uint32_t parent, const std::vector<std::span<Member>>& groups, uint32_t depth) {
    const auto first = uint32_t(nodes_.size());
    CyclesLightNode child = {};
    child.parent = parent;
    child.first_sibling = first;
    child.sibling_count = groups.size();
    nodes_.resize(first + groups.size(), child);
    for (uint32_t i = 0; i < groups.size(); ++i) fill(first + i, groups[i], depth + 1);
  }

  void fill(uint32_t index, std::span<Member> members, uint32_t depth) {
    if (members.size() == 1 && !members[0].triangles.empty()) members = members[0].triangles;
    const LightBounds bounds = merged(members);
    describe(nodes_[index], bounds, members);
    const Emitter& first = lights_.emitters[members[0].emitter];
    const bool is_in_mesh =
        members[0].triangles.empty() && first.head.kind == EmitterKind::Triangle;
    if (members.size() == 1 || (is_in_mesh && members.size() <= finest_) || depth == kDeepest)
      return share_out(index, members, bounds.intensity);

    const size_t cut = nodes_[index].kind == CyclesNodeKind::Distant ? 0 : split(members, bounds);
    std::vector<std::span<Member>> groups = {members.first(cut), members.subspan(cut)};
    if (cut == 0) {
      groups.clear();
      for (Member& member : members) groups.emplace_back(&member, 1);
    }
    add_children(index, groups, depth);
  }

  void describe(CyclesLightNode& node, const LightBounds& bounds,
                std::span<const Member> members) const {
    node.center = bounds.center();
    node.radius = length(bounds.high - bounds.low) / 2;
    node.intensity = bounds.intensity;
    node.axis = bounds.axis;
    node.facing_angle = bounds.facing_angle;
    node.beam_angle = bounds.beam_angle;
    node.unlit_sets = bounds.unlit_sets;
    if (!members[0].triangles.empty()) return;
    const Emitter& emitter = lights_.emitters[members[0].emitter];
    if (members[0].emitter < lights_.distant_count) {
      node.kind = CyclesNodeKind::Distant;
    } else if (members.size() > 1 || emitter.head.kind == EmitterKind::Mesh) {
      node.kind = CyclesNodeKind::Group;
    } else if (emitter.head.kind == EmitterKind::Point) {
      node.kind = CyclesNodeKind::Point;
      node.radius = emitter.shape.radius;
      node.facing_angle = 0;
    } else if (emitter.head.kind == EmitterKind::Spot) {
      node.kind = CyclesNodeKind::Spot;
      node.radius = emitter.shape.radius;
      node.blend_slope = emitter.beam.slope;
    } else {
      node.kind = CyclesNodeKind::Flat;
      if (emitter.head.kind == EmitterKind::Area)
        node.radius = length(emitter.shape.u + emitter.shape.v) / 2;
    }
  }

  void share_out(uint32_t node, std::span<const Member> members, float intensity) {
    for (const Member& member : members) {
      if (!member.triangles.empty()) {
        share_out(node, member.triangles, intensity);
        continue;
      }
      Emitter& emitter = lights_.emitters[member.emitter];
      emitter.beam.cycles_node = node;
      emitter.shape.cycles_share = kernel::safe_divide(member.bounds.intensity, intensity);
    }
  }

  Lights& lights_;
  std::vector<CyclesLightNode> nodes_ = {CyclesLightNode{}};
  size_t finest_;
};

}  // namespace

void set_flat_probabilities(Lights& lights) {
  const auto is_lamp = [](const Emitter& emitter) {
    return emitter.head.kind != EmitterKind::Triangle && emitter.head.kind != EmitterKind::Mesh;
  };
  const auto area_of = [&](const Emitter& emitter) {
    if (emitter.head.kind == EmitterKind::Mesh) return emitter.shape.radius;
    return is_lamp(emitter) ? 0.0f : length(cross(emitter.shape.u, emitter.shape.v)) / 2;
  };
  double total_area = 0;
  size_t lamps = 0;
  for (const Emitter& emitter : lights.emitters) {
    total_area += area_of(emitter);
    lamps += is_lamp(emitter) ? 1 : 0;
  }
  const double group = total_area > 0 && lamps > 0 ? 0.5 : 1;
  for (Emitter& emitter : lights.emitters) {
    emitter.shape.cycles_share =
        float(group * (is_lamp(emitter) ? 1 / double(lamps) : area_of(emitter) / total_area));
  }
}

std::vector<CyclesLightNode> build_cycles_tree(Lights& lights, size_t triangles_in_all) {
  return CyclesTreeBuilder(lights, triangles_in_all).run();
}

}  // namespace kiln::light
