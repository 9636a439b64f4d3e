#pragma once

#include "kernel/stages/trace_shadow_cutout.h"

namespace kiln::kernel::stages {

// Takes trace_shadow's place in scenes with motion blur.
using trace_shadow_moving = CutoutShadowTracing<Shapes::Moving>;

}  // namespace kiln::kernel::stages
