#pragma once

#include "kernel/stages/trace_closest.h"

namespace kiln::kernel::stages {

// Takes trace_closest's place in scenes with curves or points.
using trace_closest_curves = ClosestTracing<Shapes::Curves>;

}  // namespace kiln::kernel::stages
