#include "engine/geometry/derived_attributes.h"

#include <numeric>

#include "engine/geometry/kernel_types.h"
#include "engine/geometry/pointiness.h"
#include "engine/geometry/random_ids.h"

namespace kiln::geometry {
namespace {

// Union by rank. An island's value comes from its root, so the order of the joins shows.
class Islands {
 public:
  explicit Islands(size_t vertices) : parents_(vertices), ranks_(vertices) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  uint32_t root_of(uint32_t vertex) {
    while (parents_[vertex] != vertex) vertex = parents_[vertex] = parents_[parents_[vertex]];
    return vertex;
  }

  void join(uint32_t first, uint32_t second) {
    const uint32_t a = root_of(first), b = root_of(second);
    if (a != b && ranks_[a] == ranks_[b]) ++ranks_[a];
    parents_[a] = parents_[b] = ranks_[a] >= ranks_[b] ? a : b;
  }

 private:
  std::vector<uint32_t> parents_;
  std::vector<uint8_t> ranks_;
};

std::vector<float> island_randoms(const Mesh& mesh) {
  Islands islands(mesh.positions.size());
  for (const auto& [first, second] : mesh.edges) islands.join(first, second);
  if (mesh.edges.empty()) {
    for (const scene::Index3& corners : mesh.triangle_corners) {
      for (const size_t other : {1, 2})
        islands.join(mesh.corner_vertices[corners[0]], mesh.corner_vertices[corners[other]]);
    }
  }
  std::vector<float> values(mesh.face_count);
  for (size_t i = 0; i < mesh.triangle_corners.size(); ++i) {
    const uint32_t root = islands.root_of(mesh.corner_vertices[mesh.triangle_corners[i][0]]);
    values[mesh.triangle_faces.empty() ? i : mesh.triangle_faces[i]] = as_random(hash_of(root, 1));
  }
  return values;
}

std::vector<float> index_randoms(size_t count) {
  std::vector<float> values(count);
  for (uint32_t i = 0; i < count; ++i) values[i] = as_random(hash_of(i, 2));
  return values;
}

struct CurveMeasures {
  std::vector<float> intercepts;  // Of each vertex: its share of the length from the root.
  std::vector<float> lengths;
};

CurveMeasures measure_curves(const Curves& curves) {
  CurveMeasures found = {std::vector<float>(curves.positions.size()), {}};
  for (size_t curve = 0; curve < curves.starts.size(); ++curve) {
    const size_t first = curves.starts[curve], end = curves.end(curve);
    float total = 0;
    for (size_t i = first + 1; i < end; ++i) {
      total += length(to_kernel(curves.positions[i]) - to_kernel(curves.positions[i - 1]));
      found.intercepts[i] = total;
    }
    for (size_t i = first + 1; i < end; ++i)
      found.intercepts[i] = kernel::safe_divide(found.intercepts[i], total);
    found.lengths.push_back(total);
  }
  return found;
}

}  // namespace

scene::Attribute from_positions(const Common& geometry, const scene::Vec3& scale,
                                const scene::Vec3& offset) {
  std::vector<float> values;
  values.reserve(3 * geometry.positions.size());
  for (const scene::Vec3& position : geometry.positions) {
    for (size_t axis = 0; axis < 3; ++axis)
      values.push_back(position[axis] * scale[axis] + offset[axis]);
  }
  return {.name = "", .domain = scene::Domain::Point, .components = 3, .values = std::move(values)};
}

std::optional<scene::Attribute> derived_attribute(const Geometry& geometry, std::string_view name) {
  const auto on = [&](scene::Domain domain, std::vector<float> values) {
    return scene::Attribute{
        .name = std::string(name), .domain = domain, .values = std::move(values)};
  };
  if (const Mesh* mesh = triangles_of(geometry)) {
    if (name == "random_per_island") return on(scene::Domain::Face, island_randoms(*mesh));
    if (name == "pointiness") return on(scene::Domain::Point, pointiness(*mesh));
  } else if (const auto* curves = std::get_if<Curves>(&geometry)) {
    if (name == "curve_random")
      return on(scene::Domain::Face, index_randoms(curves->starts.size()));
    if (name == "curve_length") return on(scene::Domain::Face, measure_curves(*curves).lengths);
    if (name == "curve_intercept")
      return on(scene::Domain::Point, measure_curves(*curves).intercepts);
  } else if (name == "point_random") {
    return on(scene::Domain::Point, index_randoms(common_of(geometry).positions.size()));
  }
  return std::nullopt;
}

}  // namespace kiln::geometry
