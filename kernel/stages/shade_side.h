#pragma once

#include "kernel/stages/shade_emitter.h"
#include "kernel/stages/shade_shadow.h"
#include "kernel/stages/shade_volume.h"

namespace kiln::kernel::stages {

// Takes the place of shade_volume, shade_emitter and shade_shadow where their programs are
// not plain. As one kernel, they compile the interpreter once.
struct shade_side {
  using Emitters = EmitterShading<ShadingVariant::Usual>;
  using Shadows = ShadowShading<ShadingVariant::Usual>;
  using Volumes = VolumeShading<true>;

  static KERNEL_FN uint32_t count(const Launch& launch) {
    if (launch.task == Task::Emitters) return Emitters::count(launch);
    return launch.task == Task::TransparentShadows ? Shadows::count(launch)
                                                   : Volumes::count(launch);
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    if (launch.task == Task::Emitters) return Emitters::run(launch, item);
    if (launch.task == Task::TransparentShadows) return Shadows::run(launch, item);
    Volumes::run(launch, item);
  }
};

}  // namespace kiln::kernel::stages
