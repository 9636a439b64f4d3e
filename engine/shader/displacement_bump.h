#pragma once

// The shading normals that the output's Displacement gives.

#include "engine/shader/lowering.h"

namespace kiln::shader {

Words bump_of_displacement(NodeReader& output);
// For a mesh that it has also moved: the nodes see each point where it was before.
Words bump_of_displaced_surface(NodeReader& output);

}  // namespace kiln::shader
