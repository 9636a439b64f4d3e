// All that generated materials are spliced from: the operations, and the hollow kernels.

#define KILN_HOLLOW

#include "kernel/shading/fragments.h"
#include "kernel/stages/shade_emitter.h"
#include "kernel/stages/shade_shadow.h"
#include "kernel/stages/shade_surface_full.h"
#include "kernel/stages/shade_surface_plain.h"
#include "kernel/stages/shade_surface_plain_full.h"
#include "kernel/stages/track_volumes.h"

namespace kiln::kernel {

#define HOLLOW(stage)                                                              \
  extern "C" __global__ void kiln_##stage(const __grid_constant__ Launch launch) { \
    run_in_grid<stages::stage>(launch, blockDim.x);                                \
  }
HOLLOW(shade_surface_plain)
HOLLOW(shade_surface)
HOLLOW(shade_surface_plain_full)
HOLLOW(shade_surface_full)
HOLLOW(shade_shadow)
HOLLOW(shade_emitter)
HOLLOW(track_volumes)

}  // namespace kiln::kernel
