#include "engine/geometry/pointiness.h"

#include <algorithm>
#include <limits>

#include "engine/geometry/vertex_normals.h"

namespace kiln::geometry {
namespace {

using kernel::float3;
using Edge = std::pair<uint32_t, uint32_t>;

// For each vertex, the one that stands for all in its place.
std::vector<uint32_t> welded(const Mesh& mesh) {
  constexpr float kEpsilon = std::numeric_limits<float>::epsilon();
  constexpr float3 kSlant = {0.577f, 0.331f, 0.747f};  // No row of a grid lies across it.
  const auto place = [&](uint32_t vertex) { return to_kernel(mesh.positions[vertex]); };
  std::vector<std::pair<float, uint32_t>> sorted(mesh.positions.size());
  for (uint32_t i = 0; i < sorted.size(); ++i) sorted[i] = {dot(place(i), kSlant), i};
  std::ranges::sort(sorted);
  std::vector<uint32_t> leaders(sorted.size());
  for (size_t i = 0; i < sorted.size(); ++i) {
    const auto [depth, vertex] = sorted[i];
    leaders[vertex] = vertex;
    for (size_t k = i; k-- > 0 && depth - sorted[k].first <= 2 * kEpsilon;) {
      const float3 gap = place(vertex) - place(sorted[k].second);
      if (length_squared(gap) >= kEpsilon || fabsf(sum(gap)) > 3 * kEpsilon) continue;
      leaders[vertex] = leaders[sorted[k].second];
      break;
    }
  }
  return leaders;
}

std::vector<Edge> distinct_edges(const Mesh& mesh, const std::vector<uint32_t>& leaders) {
  std::vector<Edge> edges;
  const auto add = [&](uint32_t a, uint32_t b) {
    edges.emplace_back(std::minmax(leaders[a], leaders[b]));
  };
  for (const auto& [a, b] : mesh.edges) add(a, b);
  for (size_t i = 0; mesh.edges.empty() && i < mesh.triangle_corners.size(); ++i) {
    const scene::Index3 at = vertices_of(mesh, i);
    for (size_t k = 0; k < 3; ++k) add(at[k], at[(k + 1) % 3]);
  }
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  return edges;
}

}  // namespace

std::vector<float> pointiness(const Mesh& mesh) {
  struct Star {
    float3 normal, spokes;
    float count, angle, angles_around;
  };
  const std::vector<uint32_t> leaders = welded(mesh);
  const std::vector<Edge> edges = distinct_edges(mesh, leaders);
  const std::vector<float3> normals = vertex_normals(mesh);
  std::vector<Star> stars(leaders.size());
  for (size_t i = 0; i < leaders.size(); ++i) stars[leaders[i]].normal += normals[i];
  for (const auto& [a, b] : edges) {
    const float3 spoke =
        normalize_or(to_kernel(mesh.positions[b]) - to_kernel(mesh.positions[a]), {});
    stars[a].spokes += spoke;
    stars[b].spokes += -spoke;
    ++stars[a].count;
    ++stars[b].count;
  }
  for (Star& star : stars) {
    if (star.count > 0)
      star.angle = kernel::safe_acos(dot(normalize_or(star.normal, {}), star.spokes) / star.count);
  }
  for (const auto& [a, b] : edges) {
    stars[a].angles_around += stars[b].angle;
    stars[b].angles_around += stars[a].angle;
  }
  std::vector<float> values(leaders.size());
  std::ranges::transform(leaders, values.begin(), [&](uint32_t leader) {
    const Star& star = stars[leader];
    return (star.angle + star.angles_around) / (star.count + 1) * kernel::kInversePi;
  });
  return values;
}

}  // namespace kiln::geometry
