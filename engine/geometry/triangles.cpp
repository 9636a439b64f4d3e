#include "engine/geometry/triangles.h"

#include <vector>

#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
#include "engine/geometry/mesh_state.h"
#include "engine/geometry/vertex_normals.h"
#include "engine/scene/limits.h"
#include "kernel/base/packing.h"

namespace kiln::geometry {
namespace {

constexpr size_t kGrain = 1 << 13;
constexpr uint32_t kLastSlot = scene::kMaxSlots - 1;

kernel::TriangleNormals normals_of(const scene::Mesh& mesh, const MeshState& state,
                                   const scene::Index3& corners) {
  if (mesh.normal_domain == scene::Domain::Face || mesh.normals.empty()) return {};
  std::array<uint32_t, 3> packed;
  for (size_t i = 0; i < 3; ++i) {
    const bool per_point = mesh.normal_domain == scene::Domain::Point;
    const kernel::float3 normal =
        to_kernel(state.normals[per_point ? mesh.corner_vertices[corners[i]] : corners[i]]);
    if (is_zero(normal)) return {};
    packed[i] = pack_direction(normal);
  }
  return {packed[0], packed[1], packed[2], 1};
}

}  // namespace

StoredTriangle stored_triangle(const Part& part, size_t index) {
  const scene::Mesh& mesh = *part.mesh;
  const MeshState state = state_of(mesh, part.state);
  const scene::Index3 vertices = vertices_of(mesh, index);
  const auto position = [&](size_t corner) {
    return transform_point(to_kernel(part.to_world), to_kernel(state.positions[vertices[corner]]));
  };
  const uint32_t slot =
      mesh.face_slots.empty() ? 0 : std::min(mesh.face_slots[face_of(mesh, index)], kLastSlot);
  return {{position(0), uint32_t(index), position(1), part.instance, position(2),
           slot << 8 | part.visibility},
          normals_of(mesh, state, mesh.triangle_corners[index])};
}

Triangles gather_triangles(std::span<const Part> parts) {
  std::vector<size_t> starts = {0};
  for (const Part& part : parts)
    starts.push_back(starts.back() + part.mesh->triangle_corners.size());
  Triangles triangles = {Bulk<kernel::Triangle>(starts.back()),
                         Bulk<kernel::TriangleNormals>(starts.back())};

  parallel_for_each(parts.size(), 1 + parts.size() / 1024, [&](size_t index) {
    parallel_for_each(parts[index].mesh->triangle_corners.size(), kGrain, [&](size_t i) {
      const StoredTriangle stored = stored_triangle(parts[index], i);
      triangles.shapes[starts[index] + i] = stored.shape;
      triangles.normals[starts[index] + i] = stored.normals;
    });
  });
  return triangles;
}

Triangles reordered(const Triangles& triangles, std::span<const uint32_t> order, size_t states) {
  Triangles result = {Bulk<kernel::Triangle>(order.size() * states),
                      Bulk<kernel::TriangleNormals>(order.size() * states)};
  for (size_t state = 0; state < states; ++state) {
    const size_t from = state * (triangles.shapes.size() / states), to = state * order.size();
    parallel_for_each(order.size(), kGrain, [&](size_t i) {
      result.shapes[to + i] = triangles.shapes[from + order[i]];
      result.normals[to + i] = triangles.normals[from + order[i]];
    });
  }
  return result;
}

}  // namespace kiln::geometry
