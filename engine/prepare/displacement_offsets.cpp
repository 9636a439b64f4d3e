#include "engine/prepare/displacement_offsets.h"

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/geometry/displacement.h"
#include "engine/geometry/vertex_normals.h"

namespace kiln {
namespace {

using kernel::float3;

// For each vertex, three times a triangle plus the corner; kNone if it stays.
std::vector<uint32_t> deciding_corners(const geometry::Mesh& mesh,
                                       std::span<const scene::DisplacementMethod> methods) {
  std::vector<uint32_t> corners(mesh.positions.size(), kernel::kNone);
  for (size_t i = methods.size(); i-- > 0;) {
    if (methods[i] == scene::DisplacementMethod::Bump) continue;
    const scene::Index3 vertices = geometry::vertices_of(mesh, i);
    for (size_t k = 0; k < 3; ++k) corners[vertices[k]] = 3 * i + k;
  }
  return corners;
}

float3 offset_at(const kernel::SceneView& view, const HostObject& object, uint32_t triangle,
                 uint32_t corner) {
  const kernel::Hit hit = {.t = 0,
                           .u = corner == 1 ? 1.0f : 0.0f,
                           .v = corner == 2 ? 1.0f : 0.0f,
                           .primitive = triangle};
  const kernel::ShadingPoint point = surface_at(view, hit, 0, {}, 0, {}, 0).point;
  const float3 moved = HostShading::run(object.slots[point.material].emission_program, point);
  const float3 offset = transform_direction(view.instances[0].to_object, moved);
  return is_finite(offset) ? offset : float3{};
}

}  // namespace

std::vector<float3> displacement_offsets(const geometry::Mesh& mesh, const HostObject& object,
                                         std::span<const scene::DisplacementMethod> methods,
                                         HostShading& shading, const std::stop_token& stop) {
  const auto smooth = share<geometry::Geometry>(shaded_smooth(mesh));
  const std::vector<uint32_t> corners = deciding_corners(mesh, methods);
  std::vector<float3> offsets(corners.size());
  shading.with_view(
      object, {smooth, share(primitives_of(*smooth))}, stop, [&](const kernel::SceneView& view) {
        parallel_for(corners.size(), 1 << 11, [&](size_t begin, size_t end) {
          throw_if_stopped(stop);
          for (size_t vertex = begin; vertex < end; ++vertex) {
            if (corners[vertex] != kernel::kNone)
              offsets[vertex] = offset_at(view, object, corners[vertex] / 3, corners[vertex] % 3);
          }
        });
      });
  return offsets;
}

}  // namespace kiln
