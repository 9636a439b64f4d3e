#pragma once

#include "kernel/stages/trace_shadow_cutout.h"

namespace kiln::kernel::stages {

// Takes trace_shadow's place in scenes with curves or points.
using trace_shadow_curves = CutoutShadowTracing<Shapes::Curves>;

}  // namespace kiln::kernel::stages
