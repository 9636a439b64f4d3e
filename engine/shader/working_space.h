#pragma once

// The RGB space that a graph's colours are in.

#include "engine/shader/graph.h"
#include "engine/shader/ir.h"

namespace kiln::shader {

using RgbRows = std::array<float, 9>;

// The matrix from XYZ. Nothing for Rec. 709.
std::optional<RgbRows> from_xyz(const Graph& graph);
// A kernel::RgbSpace.
Words working_space_of(const Graph& graph);
// The luminance of each primary.
Words luminances_of(const Graph& graph);
// The rows that take linear Rec.709 to the working space.
Words from_rec709_of(const Graph& graph);

}  // namespace kiln::shader
