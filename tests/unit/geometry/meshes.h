#pragma once

#include <numbers>

#include "engine/geometry/vertex_normals.h"
#include "engine/scene/validate.h"

namespace kiln::geometry {

// Throws if its arrays do not fit together, as for a mesh from a host.
inline Mesh validated(const Mesh& mesh) {
  scene::Mesh given;
  given.positions = mesh.positions;
  given.corner_vertices = mesh.corner_vertices;
  given.triangle_corners = mesh.triangle_corners;
  given.face_count = mesh.face_count;
  given.triangle_faces = mesh.triangle_faces;
  given.face_slots = mesh.face_slots;
  given.normal_domain = mesh.normal_domain;
  given.normals = mesh.normals;
  given.attributes = mesh.attributes;
  given.motion_steps = mesh.motion_steps;
  given.motion_positions = mesh.motion_positions;
  given.motion_normals = mesh.motion_normals;
  Mesh checked = std::get<Mesh>(geometry_of(scene::validated(given)));
  checked.dicing = mesh.dicing;
  return checked;
}

inline Mesh mesh_of(std::vector<scene::Vec3> positions, std::vector<uint32_t> corner_vertices) {
  Mesh mesh;
  std::vector<scene::Index3> triangles;
  for (uint32_t i = 0; i < corner_vertices.size(); i += 3) triangles.push_back({i, i + 1, i + 2});
  mesh.positions = std::move(positions);
  mesh.corner_vertices = std::move(corner_vertices);
  mesh.triangle_corners = std::move(triangles);
  return validated(mesh);
}

// From 0 to 1 in x and y.
inline Mesh square() {
  return mesh_of({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {0, 1, 2, 0, 2, 3});
}

// Closed, around a circle of radius 2, with a tube of radius 1.
inline Mesh torus(uint32_t steps) {
  std::vector<scene::Vec3> positions;
  std::vector<uint32_t> corners;
  const float step = 2 * std::numbers::pi_v<float> / float(steps);
  const auto at = [&](uint32_t i, uint32_t k) { return i % steps * steps + k % steps; };
  for (uint32_t i = 0; i < steps; ++i) {
    for (uint32_t k = 0; k < steps; ++k) {
      const float reach = 2 + cosf(float(k) * step), angle = float(i) * step;
      positions.push_back({reach * cosf(angle), reach * sinf(angle), sinf(float(k) * step)});
      corners.insert(corners.end(), {at(i, k), at(i + 1, k), at(i + 1, k + 1), at(i, k),
                                     at(i + 1, k + 1), at(i, k + 1)});
    }
  }
  return mesh_of(positions, corners);
}

}  // namespace kiln::geometry
