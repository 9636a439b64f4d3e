// Quads are halved into a grid, as slanted cuts would show as facets once it is displaced. What is
// left is cut as triangles, across the longest edge until none is too long (Rivara, "Algorithms for
// refining triangular grids suitable for adaptive and multigrid techniques", 1984). Whether an edge
// is halved depends on that edge alone, so neighbours agree and there are no cracks.

#include "engine/geometry/dicing.h"

#include <algorithm>
#include <limits>
#include <numbers>
#include <optional>
#include <unordered_map>

#include "engine/base/error.h"
#include "engine/geometry/vertex_normals.h"

namespace kiln::geometry {
namespace {

using kernel::float3;
using Pair = std::array<uint32_t, 2>;
using Quad = std::array<uint32_t, 4>;

constexpr size_t kMaxDicedTriangles = size_t{1} << 27;
// Cycles cuts an edge into enough parts of the asked length. Halving at these multiples of it comes
// nearest: rounding up counts only while the parts are few.
constexpr float kLongestOfFew = 1;
constexpr float kLongestOfMany = 1.35f;
constexpr float kSide = 1;
constexpr float kSlant = std::numbers::sqrt2_v<float>;
// A vertex whose faces lean further than this from its normal lies on a crease.
constexpr float kCreaseCosine = 0.8f;
constexpr float kSameCosine = 0.98f;

// How long an edge should be, at a point in the dicing space.
float wanted_length(const Dicing& dicing, float3 at) {
  const auto& [left, right, bottom, top] = dicing.window;
  const float depth = std::max(-at.z, 0.0f);
  const float widening = dicing.perspective ? depth : 1;
  const auto beyond = [&](float place, float low, float high) {
    const float slope = dicing.perspective ? (place < low * widening ? low : high) : 0;
    return (place - kernel::clamp(place, low * widening, high * widening)) /
           sqrtf(1 + slope * slope);
  };
  const float outside =
      length(float3{beyond(at.x, left, right), beyond(at.y, bottom, top), at.z + depth});
  const float extra = outside * (dicing.offscreen_scale - 1);
  if (dicing.perspective) return dicing.length * (length(at) + extra);
  const float frame = sqrtf((right * right + top * top) / 2);
  return dicing.length * (1 + kernel::safe_divide(extra, frame));
}

// Zero where the surface is not smooth.
std::vector<float3> surface_normals(const Mesh& mesh) {
  if (!mesh.dicing.curved) return std::vector<float3>(mesh.positions.size());
  std::vector<float3> normals = vertex_normals(mesh);
  const std::vector<float3> faces = face_normals(mesh);
  for (size_t i = 0; i < mesh.triangle_corners.size(); ++i) {
    for (const uint32_t vertex : vertices_of(mesh, i)) {
      if (dot(normals[vertex], faces[face_of(mesh, i)]) < kCreaseCosine) normals[vertex] = {};
    }
  }
  if (mesh.normal_domain != scene::Domain::Corner) return normals;
  // However shallow a crease is, its sides have normals of their own.
  std::vector<float3> seen(normals.size());
  for (size_t corner = 0; corner < mesh.normals.size(); ++corner) {
    const uint32_t vertex = mesh.corner_vertices[corner];
    const float3 own = to_kernel(mesh.normals[corner]);
    if (!is_zero(seen[vertex]) && dot(seen[vertex], own) < kSameCosine) normals[vertex] = {};
    seen[vertex] = own;
  }
  return normals;
}

// Appends to the elements one for each pair, halfway between the two that it names.
std::vector<float> with_midpoints(std::span<const float> values, size_t width,
                                  std::span<const Pair> pairs) {
  std::vector<float> all(values.size() + pairs.size() * width);
  auto next = std::ranges::copy(values, all.begin()).out;
  for (const auto& [a, b] : pairs) {
    for (size_t k = 0; k < width; ++k) *next++ = (all[a * width + k] + all[b * width + k]) / 2;
  }
  return all;
}

// The same for `steps` runs of vectors. `place` gets each new one's number and the mean.
template <typename Place>
std::vector<scene::Vec3> with_midpoints(const Array<scene::Vec3>& vectors, size_t steps,
                                        std::span<const Pair> pairs, const Place& place) {
  std::vector<scene::Vec3> all;
  for (size_t step = 0; step < steps && !vectors.empty(); ++step) {
    const size_t count = vectors.size() / steps, first = all.size();
    all.insert(all.end(), vectors.begin() + step * count, vectors.begin() + (step + 1) * count);
    for (size_t i = 0; i < pairs.size(); ++i) {
      const float3 mean =
          (to_kernel(all[first + pairs[i][0]]) + to_kernel(all[first + pairs[i][1]])) / 2;
      all.push_back(from_kernel(place(i, mean)));
    }
  }
  return all;
}

// The corners of the face that consists of this triangle and the next. Its diagonal is from the
// first to the third.
std::optional<Quad> quad_at(const Mesh& mesh, size_t triangle) {
  const auto is_of_face = [&](size_t other) {
    return other < mesh.triangle_corners.size() && face_of(mesh, other) == face_of(mesh, triangle);
  };
  if (is_of_face(triangle - 1) || !is_of_face(triangle + 1) || is_of_face(triangle + 2)) return {};
  const scene::Index3 &a = mesh.triangle_corners[triangle],
                      &b = mesh.triangle_corners[triangle + 1];
  for (size_t i = 0; i < 3; ++i) {
    for (size_t k = 0; k < 3; ++k) {
      if (a[i] == b[k] && a[(i + 2) % 3] == b[(k + 1) % 3])
        return Quad{a[i], a[(i + 1) % 3], a[(i + 2) % 3], b[(k + 2) % 3]};
    }
  }
  return {};
}

class Dicer {
 public:
  Dicer(const Mesh& mesh, bool quarters_faces, const std::stop_token& stop)
      : mesh_(mesh),
        quarters_faces_(quarters_faces),
        stop_(stop),
        normals_(surface_normals(mesh)),
        corner_vertices_(mesh.corner_vertices.begin(), mesh.corner_vertices.end()) {
    for (const scene::Vec3& position : mesh.positions) positions_.push_back(to_kernel(position));
    std::unordered_map<uint64_t, uint32_t> known;
    const auto sides_of = [&](auto corners) {
      auto sides = corners;
      for (size_t k = 0; k < corners.size(); ++k) {
        const auto [low, high] =
            std::minmax(mesh.corner_vertices[corners[k]],
                        mesh.corner_vertices[corners[(k + 1) % corners.size()]]);
        const auto [entry, is_new] = known.try_emplace(uint64_t{low} << 32 | high, edges_.size());
        if (is_new) add_edge(low, high, 0, kSide);
        sides[k] = entry->second;
      }
      return sides;
    };
    for (size_t i = 0; i < mesh.triangle_corners.size(); ++i) {
      if (const std::optional<Quad> quad = quad_at(mesh, i)) {
        cut_quad(*quad, sides_of(*quad));
        ++i;
      } else {
        cut(mesh.triangle_corners[i], sides_of(mesh.triangle_corners[i]));
      }
      faces_.resize(triangles_.size(), face_of(mesh, i));
    }
  }

  Mesh result() && {
    edges_ = {};
    Mesh out = mesh_;
    const auto pairs_on = [&](scene::Domain domain) -> std::span<const Pair> {
      return domain == scene::Domain::Point ? new_vertices_ : new_corners_;
    };
    const auto bulged = [&](size_t i, float3 mean) {
      const auto& [a, b] = new_vertices_[i];
      return mean + (positions_[mesh_.positions.size() + i] - (positions_[a] + positions_[b]) / 2);
    };
    const auto unit = [](size_t, float3 mean) { return normalize_or(mean, {}); };
    out.positions = with_midpoints(mesh_.positions, 1, new_vertices_, bulged);
    out.motion_positions =
        with_midpoints(mesh_.motion_positions, mesh_.motion_steps, new_vertices_, bulged);
    out.normals = with_midpoints(mesh_.normals, 1, pairs_on(mesh_.normal_domain), unit);
    out.motion_normals = with_midpoints(mesh_.motion_normals, mesh_.motion_steps,
                                        pairs_on(mesh_.normal_domain), unit);
    for (scene::Attribute& attribute : out.attributes) {
      if (attribute.domain == scene::Domain::Face || attribute.domain == scene::Domain::Whole)
        continue;
      attribute.values =
          with_midpoints(attribute.values.span(), attribute.components, pairs_on(attribute.domain));
    }
    out.corner_vertices = std::move(corner_vertices_);
    out.triangle_corners = std::move(triangles_);
    out.triangle_faces = std::move(faces_);
    out.edges = {};
    out.dicing.levels = 0;
    return out;
  }

 private:
  struct Edge {
    Pair ends;
    uint32_t level;
    float slant;                      // A diagonal may be this many times as long as a side.
    float excess;                     // Above 1 it is halved.
    uint32_t halves = kernel::kNone;  // The one at its first end. The other follows.
  };

  uint32_t add_edge(uint32_t from, uint32_t to, uint32_t level, float slant) {
    const kernel::Transform space = to_kernel(mesh_.dicing.space);
    const float3 middle = transform_point(space, (positions_[from] + positions_[to]) / 2);
    const float size = length(transform_direction(space, positions_[to] - positions_[from]));
    const float longest = slant * (level < 2 ? kLongestOfFew : kLongestOfMany);
    const float limit = std::max(longest * wanted_length(mesh_.dicing, middle), 1e-30f);
    edges_.push_back({{from, to}, level, slant, level < mesh_.dicing.levels ? size / limit : 0});
    if (level == 0) demand_halving(edges_.size() - 1, std::numeric_limits<float>::infinity());
    return edges_.size() - 1;
  }

  void demand_halving(uint32_t index, float least_excess = 1.001f) {
    Edge& edge = edges_[index];
    if (quarters_faces_ && edge.level < mesh_.dicing.levels)
      edge.excess = std::max(edge.excess, least_excess);
  }

  // The new vertex lies on the cubic that leaves both ends across their normals.
  void halve(uint32_t index) {
    const Edge edge = edges_[index];
    const auto [a, b] = edge.ends;
    const float3 chord = positions_[b] - positions_[a];
    const float3 lift_a = normals_[a] * dot(normals_[a], chord),
                 lift_b = normals_[b] * dot(normals_[b], chord);
    const float3 tangent = normalize_or(chord + (lift_a + lift_b) / 4, {});
    const float3 normal = normals_[a] + normals_[b];
    const auto middle = uint32_t(positions_.size());
    positions_.push_back((positions_[a] + positions_[b]) / 2 + (lift_b - lift_a) / 8);
    normals_.push_back(normalize_or(normal - tangent * dot(tangent, normal), {}));
    new_vertices_.push_back(edge.ends);
    const uint32_t halves = add_edge(a, middle, edge.level + 1, edge.slant);
    add_edge(middle, b, edge.level + 1, edge.slant);
    edges_[index].halves = halves;
  }

  struct HalvedSide {
    uint32_t corner;  // A new one, in the middle.
    uint32_t first, second;
  };

  HalvedSide halve_side(uint32_t side, uint32_t from_corner, uint32_t to_corner) {
    if (edges_[side].halves == kernel::kNone) halve(side);
    const Edge& edge = edges_[side];
    const uint32_t reversed = edge.ends[0] == corner_vertices_[from_corner] ? 0 : 1;
    corner_vertices_.push_back(edges_[edge.halves].ends[1]);
    new_corners_.push_back({from_corner, to_corner});
    return {uint32_t(corner_vertices_.size() - 1), edge.halves + reversed,
            edge.halves + 1 - reversed};
  }

  uint32_t join(uint32_t from_corner, uint32_t to_corner, uint32_t level, float slant) {
    return add_edge(corner_vertices_[from_corner], corner_vertices_[to_corner], level, slant);
  }

  // Side k runs from corner k to the next.
  void cut_quad(const Quad& corners, const Quad& sides) {
    const auto [a, b, c, d] = corners;
    const auto excess = [&](size_t k) {
      return std::min(edges_[sides[k]].excess, edges_[sides[k + 2]].excess);
    };
    const auto level = [&](size_t k) {
      return std::max(edges_[sides[k]].level, edges_[sides[k + 2]].level);
    };
    if (excess(0) > 1 && !(excess(1) > excess(0))) {
      const HalvedSide low = halve_side(sides[0], a, b), high = halve_side(sides[2], c, d);
      const uint32_t across = join(low.corner, high.corner, level(1), kSide);
      if (level(0) > 0 && level(1) == 1) demand_halving(across);
      cut_quad({a, low.corner, high.corner, d}, {low.first, across, high.second, sides[3]});
      cut_quad({low.corner, b, c, high.corner}, {low.second, sides[1], high.first, across});
    } else if (excess(1) > 1) {
      const HalvedSide right = halve_side(sides[1], b, c), left = halve_side(sides[3], d, a);
      const uint32_t across = join(left.corner, right.corner, level(0), kSide);
      if (level(1) > 0 && level(0) == 1) demand_halving(across);
      cut_quad({a, b, right.corner, left.corner}, {sides[0], right.first, across, left.second});
      cut_quad({left.corner, right.corner, c, d}, {across, right.second, sides[2], left.first});
    } else {
      const uint32_t diagonal = join(a, c, std::max(level(0), level(1)), kSlant);
      if (level(0) == 1 && level(1) == 1) demand_halving(diagonal);
      cut({a, b, c}, {sides[0], sides[1], diagonal});
      cut({a, c, d}, {diagonal, sides[2], sides[3]});
    }
  }

  void cut(scene::Index3 corners, scene::Index3 sides) {
    const auto longest =
        std::ranges::max_element(sides, {}, [&](uint32_t i) { return edges_[i].excess; });
    if (!(edges_[*longest].excess > 1)) return keep(corners);
    std::ranges::rotate(corners, corners.begin() + (longest - sides.begin()));
    std::ranges::rotate(sides, longest);
    const auto [middle, first, second] = halve_side(sides[0], corners[0], corners[1]);
    const uint32_t across = join(middle, corners[2], edges_[first].level, kSlant);
    cut({corners[0], middle, corners[2]}, {first, across, sides[2]});
    cut({middle, corners[1], corners[2]}, {second, sides[1], across});
  }

  void keep(const scene::Index3& corners) {
    triangles_.push_back(corners);
    if (triangles_.size() % (1 << 16) == 0) throw_if_stopped(stop_);
    check_diced_triangles(mesh_.name, triangles_.size());
  }

  const Mesh& mesh_;
  const bool quarters_faces_;  // However small they are, and with a vertex inside each quarter.
  const std::stop_token& stop_;
  std::vector<float3> positions_, normals_;
  std::vector<Edge> edges_;
  std::vector<uint32_t> corner_vertices_, faces_;
  std::vector<scene::Index3> triangles_;
  std::vector<Pair> new_vertices_, new_corners_;  // The two that each lies between.
};

}  // namespace

float wanted_segments(const Dicing& dicing, float3 from, float3 to) {
  return length(to - from) / std::max(wanted_length(dicing, (from + to) / 2), 1e-30f);
}

void check_diced_triangles(const std::string& name, size_t count) {
  if (count <= kMaxDicedTriangles) return;
  throw Error(ErrorKind::InvalidArgument,
              "Adaptive subdivision makes more than 2^27 triangles of \"" + name +
                  "\": raise the dicing rate, or lower Max Subdivisions");
}

Mesh diced(const Mesh& mesh, BlenderVersion version, const std::stop_token& stop) {
  return Dicer(mesh, version.has(Behaviour::SubdividesTwice), stop).result();
}

}  // namespace kiln::geometry
