#pragma once

#include "engine/device/tracer.h"

namespace kiln::accel {

// The software tracer, which works on every device. It builds a tree for each mesh once, so moving
// an instance rebuilds the top level alone. It refits the tree of a mesh that keeps deforming.
std::unique_ptr<Tracer> open_bvh_tracer(Device& device);

}  // namespace kiln::accel
