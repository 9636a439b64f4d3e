#pragma once

#include "kernel/stages/probe_volumes.h"
#include "kernel/stages/shade_emitter.h"
#include "kernel/stages/shade_shadow.h"

namespace kiln::kernel::stages {

// Takes the place of shade_emitter and shade_shadow where their programs are not plain, and probes
// volumes. As one kernel, they compile the interpreter once.
struct shade_side {
  using Emitters = EmitterShading<ShadingVariant::Usual>;
  using Shadows = ShadowShading<ShadingVariant::Usual>;

  static KERNEL_FN uint32_t count(const Launch& launch) {
    if (launch.task == Task::Emitters) return Emitters::count(launch);
    return launch.task == Task::TransparentShadows ? Shadows::count(launch) : launch.probes.count;
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    if (launch.task == Task::Emitters) return Emitters::run(launch, item);
    if (launch.task == Task::TransparentShadows) return Shadows::run(launch, item);
    VolumeProbing::run(launch, item);
  }
};

}  // namespace kiln::kernel::stages
