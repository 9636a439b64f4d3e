#pragma once

#include <stop_token>

#include "engine/geometry/geometry.h"
#include "kernel/base/vector.h"
#include "kernel/data/behaviours.h"

namespace kiln::geometry {

// How many times the asked length fits between two points in the dicing space.
float wanted_segments(const Dicing& dicing, kernel::float3 from, kernel::float3 to);

// Throws if the mesh with this name may not be diced into so many.
void check_diced_triangles(const std::string& name, size_t count);

// Adaptive subdivision of a mesh that is no cage, so that its own vertices stay. Attributes,
// normals and motion are interpolated, and faces keep their numbers. Throws if it makes too many
// triangles.
Mesh diced(const Mesh& mesh, BlenderVersion version, const std::stop_token& stop);

}  // namespace kiln::geometry
