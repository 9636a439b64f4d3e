#pragma once

// A clamped light sample is worth the limit times its density, so the way that a renderer picks its
// lights shows in the picture. These functions estimate Cycles' density for a sample of Kiln's.
// Scaling the limit by the ratio of the two gives Cycles' picture with Kiln's noise.

#include "kernel/data/path.h"
#include "kernel/data/settings.h"
#include "kernel/light/mesh_light.h"
#include "kernel/light/portals.h"

namespace kiln::kernel {

// The most and the least light that a node's emitters could give a receiver.
struct LightRange {
  float most, least;
};

KERNEL_FN LightRange range_of(const CyclesLightNode& node, const Receiver& receiver) {
  float3 way = -node.axis;
  float nearest = 1, farthest = 1;
  float half_size = min(node.facing_angle + node.beam_angle, kPi);  // As the receiver sees it.
  if (node.kind != CyclesNodeKind::Distant) {
    const float distance = max(length(node.center - receiver.position), 1e-10f);
    way = (node.center - receiver.position) / distance;
    if (node.kind == CyclesNodeKind::Group) {
      nearest = farthest = max(distance, node.radius / 2);
      half_size = distance > node.radius ? kPi / 2 - safe_acos(node.radius / distance) : kPi;
    } else {
      nearest = distance;
      farthest = sqrtf(square(distance) + square(node.radius));
      half_size = kPi / 2 - safe_acos(node.radius / farthest);
    }
  }
  const float facing = dot(way, receiver.normal);
  const float slant =
      receiver.in_volume ? 0.0f : safe_acos(receiver.both_sides ? fabsf(facing) : facing);
  const bool is_aimed = node.kind == CyclesNodeKind::Distant || node.kind == CyclesNodeKind::Point;
  const float off_axis = is_aimed ? 0.0f : safe_acos(-dot(way, node.axis));
  const float stray = max(off_axis - node.facing_angle - half_size, 0.0f);
  const bool is_behind =
      node.kind == CyclesNodeKind::Flat && off_axis > node.facing_angle + kPi / 2;
  if (slant - half_size >= kPi / 2 || stray > node.beam_angle || is_behind ||
      (node.unlit_sets & receiver.set_bit) != 0)
    return {};

  float intensity = node.intensity;
  if (node.kind == CyclesNodeKind::Spot)
    intensity *= smoothstep(saturate((cosf(stray) - cosf(node.beam_angle)) * node.blend_slope));
  const float widest = off_axis + half_size + node.facing_angle;
  const bool is_all_lit = !receiver.in_volume && widest <= node.beam_angle + 1e-5f;
  const float lowest_cosine = slant + half_size < kPi / 2 ? cosf(slant + half_size) : 0.0f;
  return {intensity * cosf(max(slant - half_size, 0.0f)) * cosf(stray) / square(nearest),
          is_all_lit ? intensity * lowest_cosine * max(cosf(widest), 0.0f) / square(farthest) : 0};
}

// At each fork, Cycles takes the mean of a child's share of the most light and of the least.
// A parent comes before its children, so the way up ends.
KERNEL_FN float node_probability(const CyclesLightNode* tree, uint32_t index,
                                 const Receiver& receiver) {
  float probability = 1;
  KERNEL_NO_UNROLL
  for (; index != 0 && probability > 0; index = load(&tree[index].parent)) {
    const uint32_t first = load(&tree[index].first_sibling);
    const uint32_t end = first + load(&tree[index].sibling_count);
    LightRange own = {}, all = {};
    float lit = 0;
    KERNEL_NO_UNROLL
    for (uint32_t sibling = first; sibling < end; ++sibling) {
      const LightRange range = range_of(load(tree + sibling), receiver);
      if (!(range.most > 0)) continue;
      all = {all.most + range.most, all.least + range.least};
      lit += 1;
      if (sibling == index) own = range;
    }
    if (own.most == 0) return 0;
    probability *= (own.most / all.most + (all.least > 0 ? own.least / all.least : 1 / lit)) / 2;
  }
  return probability;
}

// Cycles' map follows the radiance, which a cell's weight gives away. It mixes that with a Sky
// texture's sun and with the portals.
template <bool kPortals>
KERNEL_FN float cycles_world_pdf(const LightsView& lights, float3 from, float3 direction) {
  constexpr float kSunWeight = 4;
  constexpr float kEven = 1 / (4 * kPi);
  const WorldMap& map = lights.world_map;
  float pdf = kEven;
  if (map.width != 0) {
    const float weight = world_cell_pdf(map, direction) * map.mean_weight;
    pdf = min(weight + kEven, weight / kDimShare);
  }
  pdf += kSunWeight * world_sun_pdf(map.sun, direction);
  const float total = map.sun.height > 0 ? 1 + kSunWeight : 1.0f;
  const uint32_t facing = kPortals ? portals_facing(lights, from) : 0;
  if (facing == 0) return pdf / total;
  return (pdf + pdf_through_portals(lights, from, direction) / float(facing)) / (total + 1);
}

// Of Cycles' reaching the light's node in its tree. It is 1 without a tree.
KERNEL_FN float tree_probability(const LightsView& lights, Receiver receiver, LightId light) {
  float probability = 1;
  KERNEL_NO_UNROLL
  for (bool in_mesh = false;; in_mesh = true) {
    const Emitter& emitter = lights.emitters[in_mesh ? light.triangle : light.emitter];
    probability *= node_probability(lights.cycles_tree, load(&emitter.beam.cycles_node), receiver);
    if (in_mesh || !light.is_shared()) return probability;
    receiver = in_mesh_space(lights, light.emitter, receiver);
  }
}

// Cycles' density for a direction to an emitter, given its tree_probability() and the density among
// the directions to it. It is 0 where there is no estimate.
template <bool kPortals>
KERNEL_FN float cycles_pdf(const LightsView& lights, float3 from, LightId light, float in_tree,
                           float3 direction, float pdf_on_emitter) {
  const Emitter& emitter = lights.emitters[light.emitter];
  const float in_mesh =
      light.is_shared() ? load(&lights.emitters[light.triangle].shape.cycles_share) : 1.0f;
  const float pdf = load(&emitter.shape.cycles_share) * in_mesh * in_tree *
                    (load(&emitter.head.kind) == EmitterKind::World
                         ? cycles_world_pdf<kPortals>(lights, from, direction)
                         : pdf_on_emitter);
  return pdf > 0 && pdf < kLargest ? pdf : 0;
}

KERNEL_OUTLINED float cycles_weighing_pdf(const LightsView& lights, Receiver receiver,
                                          LightId light, float3 direction, float pdf_on_emitter) {
  return cycles_pdf<true>(lights, receiver.position, light,
                          tree_probability(lights, receiver, light), direction, pdf_on_emitter);
}

KERNEL_FN float clamp_limit(const Integrator& integrator, Bounces bounces) {
  return bounces.total() > 0 ? integrator.clamp_indirect : integrator.clamp_direct;
}

// See ClampedSample. `flags` are the emitter's.
KERNEL_FN float excess_of(const LightsView& lights, uint32_t flags, float3 light, float limit) {
  return (flags & kVaries) != 0 || lights.weighs_as_cycles != 0 ? 0 : sum(abs(light)) / limit;
}

// A light sample, in the numbers that decide how much of it a clamp leaves.
struct ClampedSample {
  float3 direction;
  float chosen;       // The probability of its emitter.
  float pdf;          // Over directions, with that.
  float scatter_pdf;  // Of a scattered ray that finds the same light; 0 if none can.
  float excess;       // Its light over the limit; 0 if unknown, or if the weights are Cycles'.
};

// Scattered rays share the light with the sample, by weights that depend on its density too. So the
// sample may bring what both strategies would in Cycles, less what the rays bring here.
KERNEL_FN float scale_among_rays(const ClampedSample& sample, float their_pdf) {
  const float whole = sample.excess * sample.pdf / mis_weight(sample.pdf, sample.scatter_pdf);
  const auto by_rays = [&](float light_pdf) {
    return min(whole * (1 - mis_weight(light_pdf, sample.scatter_pdf)), sample.scatter_pdf);
  };
  const float by_sample = min(whole * mis_weight(their_pdf, sample.scatter_pdf), their_pdf);
  return max(by_sample + by_rays(their_pdf) - by_rays(sample.pdf), 1e-30f) / sample.pdf;
}

// The factor for the limit of a sample of this emitter.
template <bool kPortals>
KERNEL_FN float clamp_scale(const LightsView& lights, float3 from, LightId light, float in_tree,
                            const ClampedSample& sample) {
  const float pdf = cycles_pdf<kPortals>(lights, from, light, in_tree, sample.direction,
                                         sample.pdf / sample.chosen);
  if (pdf == 0) return 1;
  const float scale = sample.excess > 0 ? scale_among_rays(sample, pdf) : pdf / sample.pdf;
  // A little room keeps rounding from dimming a sample that no clamp would touch.
  return scale > 0.99f * sample.excess ? max(scale, 1.01f * sample.excess) : scale;
}

template <bool kPortals>
KERNEL_OUTLINED float clamp_scale_without_tree(const LightsView& lights, float3 from,
                                               uint32_t emitter, uint32_t primitive,
                                               ClampedSample sample) {
  return clamp_scale<kPortals>(lights, from, light_of_sample(lights, emitter, primitive), 1,
                               sample);
}

}  // namespace kiln::kernel
