#pragma once

#include <span>

#include "engine/accel/box.h"
#include "engine/base/bulk.h"
#include "kernel/trace/bvh.h"

namespace kiln::accel {

// The primitives come in `states` equal runs, and a box holds its primitive in all of them. One
// without area, or too far away to be traced, gets the item kNone.
Bulk<Reference> references_to(std::span<const kernel::LeafTriangle> triangles, size_t states);

}  // namespace kiln::accel
