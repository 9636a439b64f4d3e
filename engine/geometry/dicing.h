#pragma once

#include <stop_token>

#include "engine/geometry/geometry.h"
#include "kernel/data/behaviours.h"

namespace kiln::geometry {

// Adaptive subdivision, as the mesh's Dicing asks for it. Attributes, normals and motion are
// interpolated, and faces keep their numbers. Throws if it makes too many triangles.
Mesh diced(const Mesh& mesh, BlenderVersion version, const std::stop_token& stop);

}  // namespace kiln::geometry
