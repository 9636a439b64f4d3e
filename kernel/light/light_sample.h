#pragma once

#include "kernel/data/lights.h"

namespace kiln::kernel {

// A way from a receiver to an emitter, whether a light sample or a ray found it.
struct EmitterSample {
  float3 direction;
  float distance;  // kLargest for suns and the world.
  float scale;     // Of the emitter's radiance; 0 when there is no such way.
  float pdf;       // Of sampling it, over solid angle. For an emitter without extent, `scale / pdf`
                   // is what counts.
};

}  // namespace kiln::kernel
