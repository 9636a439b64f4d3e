#include "engine/render/displacer.h"

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/geometry/displacement.h"
#include "engine/geometry/triangles.h"
#include "engine/geometry/vertex_normals.h"

namespace kiln {
namespace {

using kernel::float3;

// For each vertex, three times a triangle plus the corner; kNone if it stays.
std::vector<uint32_t> deciding_corners(const scene::Mesh& mesh,
                                       std::span<const scene::DisplacementMethod> methods) {
  std::vector<uint32_t> corners(mesh.positions.size(), kernel::kNone);
  for (size_t i = methods.size(); i-- > 0;) {
    if (methods[i] == scene::DisplacementMethod::Bump) continue;
    const scene::Index3 vertices = geometry::vertices_of(mesh, i);
    for (size_t k = 0; k < 3; ++k) corners[vertices[k]] = 3 * i + k;
  }
  return corners;
}

// At a corner of the view's only triangle.
float3 offset_at(const kernel::SceneView& view, uint32_t corner) {
  const kernel::Hit hit = {0, corner == 1 ? 1.0f : 0.0f, corner == 2 ? 1.0f : 0.0f, 0};
  const kernel::ShadingPoint point = surface_at(view, hit, 0, {}, 0, {}, 0).point;
  const float3 moved = HostShading::run(view.materials[point.material].programs.emission, point);
  const float3 offset = transform_direction(view.instances[0].to_object, moved);
  return is_finite(offset) ? offset : float3{};
}

}  // namespace

std::vector<float3> Displacer::offsets(const scene::Mesh& mesh, const scene::Object& object,
                                       std::span<const scene::DisplacementMethod> methods,
                                       const std::stop_token& stop) {
  const auto smooth = std::make_shared<const scene::Mesh>(geometry::shaded_smooth(mesh));
  const std::vector<uint32_t> corners = deciding_corners(mesh, methods);
  std::vector<float3> offsets(corners.size());
  shading_.with_object(smooth, object, stop, [&](const kernel::SceneView& shared) {
    parallel_for(corners.size(), 1 << 11, [&](size_t begin, size_t end) {
      throw_if_stopped(stop);
      geometry::StoredTriangle stored = {};
      kernel::SceneView view = shared;
      view.bvh.triangles = &stored.shape;
      view.normals = &stored.normals;
      for (size_t vertex = begin; vertex < end; ++vertex) {
        if (corners[vertex] == kernel::kNone) continue;
        stored = geometry::stored_triangle({smooth.get()}, corners[vertex] / 3);
        offsets[vertex] = offset_at(view, corners[vertex] % 3);
      }
    });
  });
  return offsets;
}

}  // namespace kiln
