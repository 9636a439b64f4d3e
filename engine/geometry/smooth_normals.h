#pragma once

#include "engine/scene/items.h"

namespace kiln::geometry {

// The host asked for smooth shading, and left the normals to the engine.
inline bool lacks_normals(const scene::Mesh& mesh) {
  return mesh.normal_domain == scene::Domain::Point && mesh.normals.size() < mesh.positions.size();
}

// Blender's normals for the vertices of a smooth mesh: each polygon counts by its angle there.
// Successive triangles of one face are a polygon if they use a run of corners, which is its
// outline. Other triangles count by themselves. A vertex without a face points away from the
// origin.
Array<scene::Vec3> smooth_normals(const scene::Mesh& mesh);

}  // namespace kiln::geometry
