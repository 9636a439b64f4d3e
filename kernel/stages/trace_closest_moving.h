#pragma once

#include "kernel/stages/trace_closest.h"

namespace kiln::kernel::stages {

// Takes trace_closest's place in scenes with motion blur.
using trace_closest_moving = ClosestTracing<Shapes::Moving>;

}  // namespace kiln::kernel::stages
