#pragma once

// What the stages of shadow caustics hand to each other.

#include "kernel/data/path.h"
#include "kernel/data/primitives.h"

namespace kiln::kernel {

constexpr uint32_t kMostCasters = 6;  // Between one receiver and its light, as in Cycles.

// A path's light sample that goes through casters.
struct alignas(16) CausticLink {
  float3 direction;  // From the receiver.
  uint32_t emitter;
  float3 arriving;   // Over its density.
  uint32_t flags;    // The emitter's.
  float3 exit;       // On the last caster.
  uint32_t casters;  // 0 when the path has no such sample.
  RayEnd end;        // From the exit to the light.
  float chosen;      // The probability of its emitter.
};

// The first lobe of a caster that refracts.
struct alignas(16) CasterLobe {
  struct Words {
    float4 words[5];
  } lobe;
  uint32_t is_found, is_from_inside, disperses;
};

// Each path has room for kMostCasters hits on casters. They look like the hits of paths, so that
// shade_surface_full can run their materials.
struct CausticQueues {
  CausticLink* links;  // Null in scenes without shadow caustics.
  uint32_t* in_use;
  Hit* hits;
  uint32_t* hit_instances;
  RayEnd* end;
  RaySource* source;
  PathHistory* history;
  PathFootprint* footprint;
  CasterLobe* lobes;
};

}  // namespace kiln::kernel
