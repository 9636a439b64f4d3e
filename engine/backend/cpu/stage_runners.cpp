// The build defines KILN_RUNNER as one of the header's functions. It also renames the namespace
// `kernel`, so that the linker cannot mix inline functions of different instruction sets.

#include "engine/backend/cpu/stage_runners.h"

#include "kernel/data/stage.h"
#include "kernel/stages/begin_wave.h"
#include "kernel/stages/build_bvh.h"
#include "kernel/stages/find_caustics.h"
#include "kernel/stages/find_motion.h"
#include "kernel/stages/find_volumes.h"
#include "kernel/stages/gather_quarters.h"
#include "kernel/stages/meet_lights.h"
#include "kernel/stages/meet_lights_full.h"
#include "kernel/stages/probe_world.h"
#include "kernel/stages/resolve_film.h"
#include "kernel/stages/review_pixels.h"
#include "kernel/stages/route_light.h"
#include "kernel/stages/scale_clamps.h"
#include "kernel/stages/shade_emitter.h"
#include "kernel/stages/shade_shadow.h"
#include "kernel/stages/shade_side.h"
#include "kernel/stages/shade_surface.h"
#include "kernel/stages/shade_surface_full.h"
#include "kernel/stages/shade_surface_plain.h"
#include "kernel/stages/shade_surface_plain_full.h"
#include "kernel/stages/shade_volume.h"
#include "kernel/stages/sort_surfaces.h"
#include "kernel/stages/stage_for_hardware.h"
#include "kernel/stages/start_bake.h"
#include "kernel/stages/start_paths.h"
#include "kernel/stages/start_paths_moving.h"
#include "kernel/stages/steer_pixels.h"
#include "kernel/stages/trace_closest.h"
#include "kernel/stages/trace_closest_curves.h"
#include "kernel/stages/trace_closest_moving.h"
#include "kernel/stages/trace_shadow.h"
#include "kernel/stages/trace_shadow_curves.h"
#include "kernel/stages/trace_shadow_cutout.h"
#include "kernel/stages/trace_shadow_moving.h"
#include "kernel/stages/trace_subsurface.h"
#include "kernel/stages/track_volumes.h"

namespace kiln {
namespace {

template <typename StageCode>
void run(const kernel::Launch& launch) {
  if constexpr (kernel::kRunsPerItem<StageCode>) {
    const unsigned count = StageCode::count(launch);
    for (unsigned item = 0; item < count; ++item) StageCode::run(launch, item);
  } else {
    StageCode::run(launch);
  }
}

constexpr void (*kRunners[])(const kernel::Launch&) = {
#define STAGE(name, ...) run<kernel::stages::name>,
#include "kernel/data/stages.def"
#undef STAGE
};

}  // namespace

void KILN_RUNNER(unsigned stage, const void* launch) {
  kRunners[stage](*static_cast<const kernel::Launch*>(launch));
}

}  // namespace kiln
