#pragma once

// Triangles for a host that gives faces of three or four corners.

#include <span>
#include <string>

#include "engine/scene/items.h"

namespace kiln::api {

struct Triangulation {
  Array<scene::Index3> corners;
  Array<uint32_t> faces;
};

// Splits each quad along the diagonal that Blender takes. Refuses faces of other sizes in the name
// of `item`, and leaves vertices that are out of range for validation to refuse.
Triangulation triangulate(const std::string& item, std::span<const uint32_t> face_starts,
                          std::span<const uint32_t> corner_vertices,
                          std::span<const scene::Vec3> positions);

}  // namespace kiln::api
