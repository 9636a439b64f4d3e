#include "engine/geometry/triangles.h"

#include <vector>

#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
#include "kernel/base/packing.h"

namespace kiln::geometry {
namespace {

constexpr size_t kGrain = 1 << 13;
constexpr uint32_t kLastSlot = (1 << 24) - 1;

kernel::TriangleNormals normals_of(const scene::Mesh& mesh, const scene::Index3& corners) {
  if (mesh.normal_domain == scene::Domain::Face || mesh.normals.empty()) return {};
  std::array<uint32_t, 3> packed;
  for (size_t i = 0; i < 3; ++i) {
    const bool per_point = mesh.normal_domain == scene::Domain::Point;
    const kernel::float3 normal =
        to_kernel(mesh.normals[per_point ? mesh.corner_vertices[corners[i]] : corners[i]]);
    if (is_zero(normal)) return {};
    packed[i] = pack_direction(normal);
  }
  return {packed[0], packed[1], packed[2], 1};
}

}  // namespace

Triangles gather_triangles(std::span<const Part> parts) {
  std::vector<size_t> starts = {0};
  for (const Part& part : parts)
    starts.push_back(starts.back() + part.mesh->triangle_corners.size());
  Triangles triangles = {Bulk<kernel::Triangle>(starts.back()),
                         Bulk<kernel::TriangleNormals>(starts.back())};

  parallel_for_each(parts.size(), 1 + parts.size() / 1024, [&](size_t index) {
    const Part& part = parts[index];
    const scene::Mesh& mesh = *part.mesh;
    const kernel::Transform to_world = to_kernel(part.to_world);
    parallel_for_each(mesh.triangle_corners.size(), kGrain, [&](size_t i) {
      const scene::Index3& corners = mesh.triangle_corners[i];
      const auto position = [&](size_t corner) {
        return transform_point(to_world,
                               to_kernel(mesh.positions[mesh.corner_vertices[corners[corner]]]));
      };
      const size_t face = mesh.triangle_faces.empty() ? i : mesh.triangle_faces[i];
      const uint32_t slot =
          mesh.face_slots.empty() ? 0 : std::min(mesh.face_slots[face], kLastSlot);
      triangles.shapes[starts[index] + i] = {position(0), uint32_t(i),
                                             position(1), part.instance,
                                             position(2), slot << 8 | part.visibility};
      triangles.normals[starts[index] + i] = normals_of(mesh, corners);
    });
  });
  return triangles;
}

Triangles reordered(const Triangles& triangles, std::span<const uint32_t> order) {
  Triangles result = {Bulk<kernel::Triangle>(order.size()),
                      Bulk<kernel::TriangleNormals>(order.size())};
  parallel_for_each(order.size(), kGrain, [&](size_t i) {
    result.shapes[i] = triangles.shapes[order[i]];
    result.normals[i] = triangles.normals[order[i]];
  });
  return result;
}

}  // namespace kiln::geometry
