#pragma once

// MikkTSpace tangents (Mikkelsen 2008) in object space, computed from the triangles as Cycles does.

#include <array>
#include <vector>

#include "engine/geometry/geometry.h"
#include "kernel/data/behaviours.h"

namespace kiln::geometry {

// The fourth number is the sign in: bitangent = sign * cross(normal, tangent).
using Tangent = std::array<float, 4>;

// Three for each triangle, because those of one face can disagree at a corner. Without `uv` the
// positions are mapped to a sphere, as Cycles does for a mesh that has no UV map.
std::vector<Tangent> triangle_tangents(const Mesh& mesh, const scene::Attribute* uv,
                                       BlenderVersion version);

}  // namespace kiln::geometry
