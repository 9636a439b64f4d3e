#pragma once

#include <array>
#include <vector>

#include "engine/scene/items.h"

namespace kiln::geometry {

// MikkTSpace tangents (Mikkelsen 2008) in object space, one for each of `corner_vertices`. The
// fourth number is the sign in: bitangent = sign * cross(normal, tangent).
std::vector<std::array<float, 4>> corner_tangents(const scene::Mesh& mesh,
                                                  const scene::Attribute& uv);

// For a mesh without UVs, Cycles maps the positions to a sphere.
std::vector<std::array<float, 4>> corner_tangents(const scene::Mesh& mesh);

}  // namespace kiln::geometry
