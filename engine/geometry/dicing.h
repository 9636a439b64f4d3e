#pragma once

#include <stop_token>

#include "engine/scene/items.h"

namespace kiln::geometry {

// Adaptive subdivision, as the mesh's dicing fields ask for it. Attributes, normals and motion are
// interpolated, and faces keep their numbers. Throws if it makes too many triangles.
scene::Mesh diced(const scene::Mesh& mesh, const std::stop_token& stop);

}  // namespace kiln::geometry
