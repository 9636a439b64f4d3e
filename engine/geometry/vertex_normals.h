#pragma once

#include <vector>

#include "engine/geometry/geometry.h"
#include "engine/geometry/kernel_types.h"

namespace kiln::geometry {

inline scene::Index3 vertices_of(const Mesh& mesh, size_t triangle) {
  const auto& [a, b, c] = mesh.triangle_corners[triangle];
  return {mesh.corner_vertices[a], mesh.corner_vertices[b], mesh.corner_vertices[c]};
}

inline size_t face_of(const Mesh& mesh, size_t triangle) {
  return mesh.triangle_faces.empty() ? triangle : mesh.triangle_faces[triangle];
}

// Along its normal, and twice as long as its area.
inline kernel::float3 area_vector(std::span<const scene::Vec3> positions, const scene::Index3& at) {
  const kernel::float3 first = to_kernel(positions[at[0]]);
  return cross(to_kernel(positions[at[1]]) - first, to_kernel(positions[at[2]]) - first);
}

std::vector<kernel::float3> face_normals(const Mesh& mesh);

// As Blender has them, however the mesh is shaded: each face counts by its angle at the vertex.
std::vector<kernel::float3> vertex_normals(const Mesh& mesh);

}  // namespace kiln::geometry
