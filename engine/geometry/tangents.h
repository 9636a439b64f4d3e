#pragma once

// MikkTSpace tangents (Mikkelsen 2008) in object space, computed from the triangles as Cycles does.

#include <array>
#include <vector>

#include "engine/scene/items.h"

namespace kiln::geometry {

// The fourth number is the sign in: bitangent = sign * cross(normal, tangent).
using Tangent = std::array<float, 4>;

// Three for each triangle; exactly Cycles' tangents. Without `uv` the positions are mapped to a
// sphere, as Cycles does for a mesh that has no UV map.
std::vector<Tangent> triangle_tangents(const scene::Mesh& mesh, const scene::Attribute* uv);

// One for each of `corner_vertices`. The same, except that where the triangles of one face disagree
// at a corner, as on a bent flat-shaded quad, the corner gets their mean.
std::vector<Tangent> corner_tangents(const scene::Mesh& mesh, const scene::Attribute& uv);
std::vector<Tangent> corner_tangents(const scene::Mesh& mesh);

}  // namespace kiln::geometry
