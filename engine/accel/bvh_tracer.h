#pragma once

#include "engine/device/tracer.h"

namespace kiln::accel {

// The software tracer, which works on every device. It builds a tree for each mesh once, so moving
// an instance rebuilds the top level alone. The device's kernels build the new trees if those have
// `fewest_for_device` primitives, unless KILN_BVH_BUILD says otherwise. If the host builds, it
// refits the tree of a mesh that keeps deforming.
std::unique_ptr<Tracer> open_bvh_tracer(Device& device, size_t fewest_for_device = SIZE_MAX);

}  // namespace kiln::accel
