#pragma once

#include <vector>

#include "engine/geometry/geometry.h"

namespace kiln::geometry {

// For each vertex: the angle between its normal and the mean of its edges' directions, over pi,
// averaged with its neighbours'. Vertices in one place count as one. It is 0.5 where the mesh is
// flat.
std::vector<float> pointiness(const Mesh& mesh);

}  // namespace kiln::geometry
