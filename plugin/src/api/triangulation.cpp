#include "plugin/src/api/triangulation.h"

#include "engine/base/shared_memory.h"
#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
#include "engine/scene/check_fields.h"
#include "engine/scene/limits.h"
#include "engine/scene/validate.h"

namespace kiln::api {
namespace {

constexpr size_t kFacesInTask = 1 << 14;

void check_faces(const std::string& item, std::span<const uint32_t> starts, size_t corner_count) {
  if (starts.empty() ? corner_count != 0 : starts[0] != 0)
    scene::refuse(item, "face_starts leaves the first corner without a face");
  for (size_t face = 0; face < starts.size(); ++face) {
    const int64_t end = face + 1 < starts.size() ? starts[face + 1] : int64_t(corner_count);
    if (const int64_t size = end - starts[face]; size != 3 && size != 4) {
      scene::refuse(item, "face_starts gives face " + std::to_string(face) + " " +
                              std::to_string(size) + " corners instead of 3 or 4");
    }
  }
}

// Whether the diagonal from the first corner has the second and the fourth on the same side.
bool folds(std::span<const uint32_t, 4> vertices, std::span<const scene::Vec3> positions) {
  if (std::ranges::max(vertices) >= positions.size()) return false;
  const auto from_first = [&](int corner) {
    return to_kernel(positions[vertices[corner]]) - to_kernel(positions[vertices[0]]);
  };
  const kernel::float3 diagonal = from_first(2);
  return dot(cross(from_first(1), diagonal), cross(from_first(3), diagonal)) > 0;
}

}  // namespace

Triangulation triangulate(const std::string& item, std::span<const uint32_t> face_starts,
                          std::span<const uint32_t> corner_vertices,
                          std::span<const scene::Vec3> positions) {
  check_faces(item, face_starts, corner_vertices.size());
  // Each face has two corners more than it has triangles.
  const size_t count = corner_vertices.size() - 2 * face_starts.size();
  scene::check_limit(item, count, scene::kMaxTriangles, "triangles");
  auto corners = scene_memory().room_for<scene::Index3>(count);
  auto faces = scene_memory().room_for<uint32_t>(count);
  parallel_for_each(face_starts.size(), kFacesInTask, [&](size_t face) {
    const uint32_t first = face_starts[face];
    const size_t end =
        face + 1 < face_starts.size() ? face_starts[face + 1] : corner_vertices.size();
    const size_t triangle = first - 2 * face;
    const bool is_quad = end - first == 4;
    const uint32_t turn =
        is_quad && folds(corner_vertices.subspan(first).first<4>(), positions) ? 1 : 0;
    corners.elements[triangle] = {first, first + 1, first + 2 + turn};
    faces.elements[triangle] = face;
    if (!is_quad) return;
    corners.elements[triangle + 1] = {first + turn, first + 2, first + 3};
    faces.elements[triangle + 1] = face;
  });
  return {std::move(corners).finish(), std::move(faces).finish()};
}

}  // namespace kiln::api
