#pragma once

// The RGB space that a graph's colours are in.

#include "engine/shader/graph.h"
#include "engine/shader/ir.h"

namespace kiln::shader {

// A kernel::RgbSpace.
Words working_space_of(const Graph& graph);
// The luminance of each primary.
Words luminances_of(const Graph& graph);

}  // namespace kiln::shader
