#pragma once

// The faces of a mesh, as its triangles show them.

#include <algorithm>
#include <limits>
#include <vector>

#include "engine/scene/items.h"

namespace kiln::scene {

struct FaceExtent {
  uint32_t first_corner = std::numeric_limits<uint32_t>::max();
  uint32_t last_corner = 0;
  uint32_t triangles = 0;
  bool is_hidden = false;  // Validation has taken a triangle's area away.

  // Its corners follow each other, as those of Blender's faces do.
  bool is_polygon() const { return triangles > 0 && last_corner - first_corner == triangles + 1; }
};

// For a mesh with `triangle_faces`.
template <typename AnyMesh>
std::vector<FaceExtent> face_extents(const AnyMesh& mesh) {
  std::vector<FaceExtent> faces(mesh.face_count);
  for (size_t i = 0; i < mesh.triangle_faces.size(); ++i) {
    FaceExtent& face = faces[mesh.triangle_faces[i]];
    const auto [first, last] = std::ranges::minmax(mesh.triangle_corners[i]);
    face.first_corner = std::min(face.first_corner, first);
    face.last_corner = std::max(face.last_corner, last);
    face.is_hidden |= first == last;
    ++face.triangles;
  }
  return faces;
}

}  // namespace kiln::scene
