#include "engine/geometry/smooth_normals.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"

// Where faces are slivers or cancel each other, rounding decides a normal. So the formulas, their
// limits and the order of the sums are those that give Blender's numbers.

namespace kiln::geometry {
namespace {

using kernel::float3;

constexpr size_t kPieceTriangles = 1 << 13;
constexpr size_t kPiecesAtOnce = 64;  // Bounds the memory of the shares.
constexpr float kLeastSquaredLength = 1e-35f;

// What one corner adds to the normal of its vertex.
struct Share {
  uint32_t vertex;
  float3 normal;
};

float3 unit_or_zero(float3 vector) {
  const float squared = dot(vector, vector), length = std::sqrt(squared);
  if (!(squared > kLeastSquaredLength)) return {};
  return {vector.x / length, vector.y / length, vector.z / length};
}

// Within 5e-5 of the arc cosine.
float angle_of(float cosine) {
  const float x = std::abs(cosine) < 1 ? 1 - (1 - std::abs(cosine)) : 1;
  const float cubic = 1.5707963267f + x * (-0.213300989f + x * (0.077980478f - x * 0.02164095f));
  const float acute = std::sqrt(1 - x) * cubic;
  return cosine < 0 ? std::numbers::pi_v<float> - acute : acute;
}

// Newell's method. A polygon without an area faces up.
float3 polygon_normal(std::span<const scene::Vec3> positions, std::span<const uint32_t> outline) {
  float3 sum = {}, from = to_kernel(positions[outline.back()]);
  for (const uint32_t vertex : outline) {
    const float3 to = to_kernel(positions[vertex]), back = from - to, middle = from + to;
    sum += float3{back.y * middle.z, back.z * middle.x, back.x * middle.y};
    from = to;
  }
  const float squared = dot(sum, sum);
  return squared > kLeastSquaredLength ? sum * (1 / std::sqrt(squared)) : float3{0, 0, 1};
}

void add_polygon(std::span<const scene::Vec3> positions, std::span<const uint32_t> outline,
                 std::vector<Share>& shares) {
  const auto side = [&](uint32_t from, uint32_t to) {
    return unit_or_zero(to_kernel(positions[to]) - to_kernel(positions[from]));
  };
  const float3 normal = polygon_normal(positions, outline);
  const float3 closing = side(outline.back(), outline.front());
  float3 arriving = closing;
  for (size_t i = 0; i < outline.size(); ++i) {
    const float3 leaving = i + 1 < outline.size() ? side(outline[i], outline[i + 1]) : closing;
    shares.push_back({outline[i], normal * angle_of(-dot(arriving, leaving))});
    arriving = leaving;
  }
}

void add_face(const scene::Mesh& mesh, std::span<const scene::Index3> triangles,
              std::vector<Share>& shares) {
  uint32_t first = UINT32_MAX, last = 0;
  for (const auto& [a, b, c] : triangles) {
    first = std::min({first, a, b, c});
    last = std::max({last, a, b, c});
  }
  const std::span<const uint32_t> vertices = mesh.corner_vertices.span();
  if (const size_t count = triangles.size() + 2; count > 3 && last - first + 1 == count)
    return add_polygon(mesh.positions.span(), vertices.subspan(first, count), shares);
  for (const auto& [a, b, c] : triangles) {
    add_polygon(mesh.positions.span(), std::array{vertices[a], vertices[b], vertices[c]}, shares);
  }
}

// Of the faces whose first triangle is in this range.
std::vector<Share> shares_of(const scene::Mesh& mesh, size_t begin, size_t end) {
  const Array<uint32_t>& faces = mesh.triangle_faces;
  const auto continues_face = [&](size_t i) {
    return i > 0 && i < faces.size() && faces[i] == faces[i - 1];
  };
  std::vector<Share> shares;
  shares.reserve(3 * (end - begin));
  while (begin < end && continues_face(begin)) ++begin;
  while (begin < end) {
    size_t count = 1;
    while (continues_face(begin + count)) ++count;
    add_face(mesh, mesh.triangle_corners.span().subspan(begin, count), shares);
    begin += count;
  }
  return shares;
}

}  // namespace

Array<scene::Vec3> smooth_normals(const scene::Mesh& mesh) {
  std::vector<scene::Vec3> normals(mesh.positions.size());
  std::vector<uint8_t> has_face(normals.size());
  const size_t total = mesh.triangle_corners.size();
  for (size_t done = 0; done < total; done += kPiecesAtOnce * kPieceTriangles) {
    const size_t count = std::min(total - done, kPiecesAtOnce * kPieceTriangles);
    std::vector<std::vector<Share>> pieces((count + kPieceTriangles - 1) / kPieceTriangles);
    parallel_for(count, kPieceTriangles, [&](size_t begin, size_t end) {
      pieces[begin / kPieceTriangles] = shares_of(mesh, done + begin, done + end);
    });
    for (const std::vector<Share>& piece : pieces) {
      for (const auto& [vertex, normal] : piece) {
        normals[vertex] = from_kernel(to_kernel(normals[vertex]) + normal);
        has_face[vertex] = 1;
      }
    }
  }
  parallel_for_each(normals.size(), kPieceTriangles, [&](size_t i) {
    normals[i] =
        from_kernel(unit_or_zero(to_kernel(has_face[i] != 0 ? normals[i] : mesh.positions[i])));
  });
  return normals;
}

}  // namespace kiln::geometry
