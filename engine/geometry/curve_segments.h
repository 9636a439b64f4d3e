#pragma once

#include "engine/geometry/primitives.h"

namespace kiln::geometry {

// Cuts curves into straight segments: enough to follow them, and more where a long slanted segment
// would leave its box nearly empty. Throws if that makes more than `limit`.
Primitives segments_of(const Curves& curves, size_t limit);

}  // namespace kiln::geometry
