#include "engine/geometry/vertex_normals.h"

namespace kiln::geometry {

using kernel::float3;

namespace {

// Scaled first, since the areas of a tiny mesh are too small to be squared.
float3 direction_of(float3 vector) {
  return normalize_or(vector * kernel::safe_divide(1, largest(abs(vector))), {});
}

}  // namespace

std::vector<float3> face_normals(const Mesh& mesh) {
  std::vector<float3> normals(mesh.face_count);
  for (size_t i = 0; i < mesh.triangle_corners.size(); ++i)
    normals[face_of(mesh, i)] += area_vector(mesh.positions.span(), vertices_of(mesh, i));
  for (float3& normal : normals) normal = direction_of(normal);
  return normals;
}

std::vector<float3> vertex_normals(const Mesh& mesh) {
  const std::vector<float3> faces = face_normals(mesh);
  std::vector<float3> normals(mesh.positions.size());
  for (size_t i = 0; i < mesh.triangle_corners.size(); ++i) {
    const scene::Index3 at = vertices_of(mesh, i);
    std::array<float3, 3> sides;
    for (size_t k = 0; k < 3; ++k) {
      sides[k] = direction_of(to_kernel(mesh.positions[at[(k + 1) % 3]]) -
                              to_kernel(mesh.positions[at[k]]));
    }
    for (size_t k = 0; k < 3; ++k)
      normals[at[k]] +=
          faces[face_of(mesh, i)] * kernel::safe_acos(-dot(sides[k], sides[(k + 2) % 3]));
  }
  for (float3& normal : normals) normal = normalize_or(normal, {});
  return normals;
}

}  // namespace kiln::geometry
