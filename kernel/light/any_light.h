#pragma once

// Samples and intersects an emitter of any kind, by calling the code for that kind.

#include "kernel/light/area_lamp.h"
#include "kernel/light/distant.h"
#include "kernel/light/point_lamp.h"
#include "kernel/light/selection.h"
#include "kernel/light/triangle_light.h"

namespace kiln::kernel {

KERNEL_FN EmitterSample sample_emitter(const LightsView& lights, const Emitter& emitter,
                                       float3 from, float2 random) {
  switch (emitter.head.kind) {
    case EmitterKind::Triangle: return sample_triangle_light(emitter, from, random);
    case EmitterKind::Area: return sample_area_lamp(emitter, from, random);
    case EmitterKind::Sun: return sample_sun(emitter, random);
    case EmitterKind::World: return sample_world(lights.world_map, random);
    default: return sample_point_lamp(emitter, from, random);
  }
}

KERNEL_FN EmitterSample hit_lamp(const Emitter& lamp, float3 from, float3 direction) {
  switch (lamp.head.kind) {
    case EmitterKind::Area: return hit_area_lamp(lamp, from, direction);
    case EmitterKind::Sun: return hit_sun(lamp, direction);
    default: return hit_point_lamp(lamp, from, direction);
  }
}

// Walks the light tree for the lamps whose bounds a ray meets.
class LampSearch {
 public:
  KERNEL_FN LampSearch(const LightNode* tree, float3 origin, float3 direction, float t_max)
      : tree_(tree), origin_(origin), inverse_(splat(1) / direction), t_max_(t_max) {}

  // An emitter, or kNone when there are no more. Each step visits another node of a finite tree.
  KERNEL_FN uint32_t next(uint32_t (&stack)[kMaxLightTreeDepth]) {
    while (node_ != kNone) {
      const LightNode node = load(tree_ + node_);
      const float3 middle = (node.center - origin_) * inverse_;
      const float3 half = abs(node.half_size * inverse_);
      const bool met =
          node.has_lamps != 0 && !(largest(max(middle - half, splat(0))) >
                                   smallest(min(middle + half, splat(t_max_))) * 1.00001f);
      const uint32_t sibling = node.is_last != 0 ? kNone : node_ + 1;
      if (met && (node.link & kLeafBit) == 0) {
        if (sibling != kNone) stack[depth_++] = sibling;
        node_ = node.link;
        continue;
      }
      node_ = sibling == kNone && depth_ > 0 ? stack[--depth_] : sibling;
      if (met) return node.link & kLinkedEmitter;
    }
    return kNone;
  }

 private:
  const LightNode* tree_;
  float3 origin_, inverse_;
  float t_max_;
  uint32_t node_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace kiln::kernel
