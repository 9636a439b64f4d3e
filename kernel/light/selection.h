#pragma once

// Picks one emitter for a receiver, in proportion to an estimate of the light that it gives.

#include "kernel/data/lights.h"
#include "kernel/sampling/shapes.h"

namespace kiln::kernel {

struct Receiver {
  float3 position;
  float3 normal;
  bool both_sides;
  uint32_t set_bit = 0;    // Its bit among an emitter's `unlit_sets`.
  bool in_volume = false;  // It has no normal.
};

// The cosine of max(a - b, 0).
KERNEL_FN float cosine_after(float cos_a, float cos_b, float sin_b) {
  return cos_a >= cos_b ? 1.0f : cos_a * cos_b + sine_from_cosine(cos_a) * sin_b;
}

// Zero only when no emitter below the node can light the receiver.
KERNEL_FN float importance(const LightNode& node, const Receiver& receiver) {
  const float3 way = node.center - receiver.position;
  const float distance2 = max(length_squared(way), 1e-20f);
  const float inverse_distance = inverse_sqrt(distance2);

  // The box's furthest reach along a direction, over its distance, bounds the cosine to it.
  const float facing = dot(way, receiver.normal);
  const float reach =
      (receiver.both_sides ? fabsf(facing) : facing) + dot(node.half_size, abs(receiver.normal));
  if ((reach <= 0 && !receiver.in_volume) || (node.unlit_sets & receiver.set_bit) != 0) return 0;
  const float slant = receiver.in_volume ? 1.0f : min(reach * inverse_distance, 1.0f);
  float estimate = node.intensity * slant / (distance2 + node.radius_squared * 0.25f);

  if (node.cos_facing > -1 && distance2 > node.radius_squared) {
    const float along = -dot(way, node.axis) * inverse_distance;
    const float sin_bounds = sqrtf(node.radius_squared) * inverse_distance;
    const float cos_turned = cosine_after(node.two_sided != 0 ? fabsf(along) : along,
                                          node.cos_facing, sine_from_cosine(node.cos_facing));
    const float cosine = cosine_after(cos_turned, sine_from_cosine(sin_bounds), sin_bounds);
    estimate *= cosine > node.cos_beam ? max(cosine, 0.01f) : 0.0f;
  }
  return estimate;
}

// For distant emitters, Shape::u.x holds the irradiance.
KERNEL_FN float distant_importance(const Emitter& emitter, const Receiver& receiver) {
  const float irradiance = load(&emitter.shape.u.x);
  if (receiver.set_bit != 0 && (load(&emitter.beam.unlit_sets) & receiver.set_bit) != 0) return 0;
  if (receiver.in_volume || load(&emitter.head.kind) == EmitterKind::World) return irradiance;
  const float facing = -dot(load(&emitter.shape.axis), receiver.normal);
  const float cos_half_angle = 1 - load(&emitter.shape.radius);
  const float cosine = cosine_after(receiver.both_sides ? fabsf(facing) : facing, cos_half_angle,
                                    sine_from_cosine(cos_half_angle));
  return irradiance * max(cosine, 0.0f);
}

// Neither side is starved: the estimates know nothing of shadows.
KERNEL_FN float first_probability(float first, float second, float least) {
  if (!(first > 0) || !(second > 0)) return first > 0 ? 1.0f : 0.0f;
  return clamp(first / (first + second), least, 1 - least);
}

struct LightChoice {
  uint32_t emitter;
  float probability;  // 0 when no emitter can light the receiver.
};

class LightSelector {
 public:
  KERNEL_FN LightSelector(const LightsView& lights, const Receiver& receiver)
      : lights_(lights), receiver_(receiver) {
    for (uint32_t i = 0; i < lights.distant_count; ++i)
      distant_ += distant_importance(lights.emitters[i], receiver);
    float local = lights.tree != nullptr ? 1.0f : 0.0f;
    if (local > 0 && distant_ > 0) local = importance(load(lights.tree), receiver);
    distant_share_ = first_probability(distant_, local, kLeastGroupShare);
  }

  KERNEL_FN LightChoice select(float random) const {
    if (choose(distant_share_, random)) return select_distant(random);
    if (lights_.tree == nullptr) return {};
    float probability = 1 - distant_share_;
    uint32_t link = load(&lights_.tree->link);
    for (uint32_t depth = 0; depth < kMaxLightTreeDepth && (link & kLeafBit) == 0; ++depth) {
      const Fork fork = fork_at(link);
      const bool first = choose(fork.first_probability, random);
      probability *= first ? fork.first_probability : 1 - fork.first_probability;
      link = first ? fork.first_link : fork.second_link;
    }
    return {link & ~kLeafBit, probability};
  }

  KERNEL_FN float probability(uint32_t emitter) const {
    if (emitter < lights_.distant_count) {
      return distant_share_ *
             safe_divide(distant_importance(lights_.emitters[emitter], receiver_), distant_);
    }
    const uint32_t trail = load(&lights_.emitters[emitter].head.trail);
    float probability = 1 - distant_share_;
    uint32_t link = load(&lights_.tree->link);
    for (uint32_t depth = 0; depth < kMaxLightTreeDepth && (link & kLeafBit) == 0; ++depth) {
      const Fork fork = fork_at(link);
      const bool first = (trail >> depth & 1) == 0;
      probability *= first ? fork.first_probability : 1 - fork.first_probability;
      link = first ? fork.first_link : fork.second_link;
    }
    return probability;
  }

 private:
  static constexpr float kLeastGroupShare = 0.1f;
  static constexpr float kLeastBranchShare = 0.002f;

  struct Fork {
    float first_probability;
    uint32_t first_link, second_link;
  };

  KERNEL_FN Fork fork_at(uint32_t link) const {
    const LightNode first = load(lights_.tree + link);
    const LightNode second = load(lights_.tree + link + 1);
    return {first_probability(importance(first, receiver_), importance(second, receiver_),
                              kLeastBranchShare),
            first.link, second.link};
  }

  KERNEL_FN LightChoice select_distant(float random) const {
    LightChoice choice = {};
    float left = random * distant_;
    for (uint32_t i = 0; i < lights_.distant_count && left >= 0; ++i) {
      const float weight = distant_importance(lights_.emitters[i], receiver_);
      if (weight > 0) choice = {i, distant_share_ * weight / distant_};
      left -= weight;
    }
    return choice;
  }

  const LightsView& lights_;
  Receiver receiver_;
  float distant_ = 0;
  float distant_share_;
};

}  // namespace kiln::kernel
