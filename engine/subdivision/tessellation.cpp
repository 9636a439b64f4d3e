#include "engine/subdivision/tessellation.h"

#include <cmath>

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/geometry/dicing.h"
#include "engine/geometry/displacement.h"
#include "engine/geometry/vertex_normals.h"
#include "engine/subdivision/limit_surface.h"
#include "engine/subdivision/splitting.h"

namespace kiln::subdivision {
namespace {

using geometry::in_state;
using geometry::Mesh;
using scene::Domain;
using scene::Vec3;

// Cycles' own, since the patches that stand for the rest of a crease or a pole show.
Isolation isolation_of(const Mesh& mesh, const Cage& cage, BlenderVersion version) {
  if (!version.has(Behaviour::SubdividesTwice)) return {3, true};
  const auto place = [&](uint32_t vertex) {
    return transform_point(to_kernel(mesh.dicing.space), to_kernel(mesh.positions[vertex]));
  };
  float most = 1;
  for (const Cage::Edge& edge : cage.edges) {
    const auto [from, to] = edge.vertices;
    most = std::fmax(most, geometry::wanted_segments(mesh.dicing, place(from), place(to)));
  }
  return {uint32_t(std::fmin(std::log2(most) + 1, 10.0f)), false};
}

bool is_smooth_uv_map(const scene::Attribute& attribute, const Mesh& mesh) {
  return attribute.domain == Domain::Corner && attribute.components == 2 && mesh.dicing.curved &&
         mesh.cage && mesh.cage->uv_smooth != scene::UvSmooth::None;
}

// Null for flat patches.
std::unique_ptr<LimitSurface> limit_of(const Mesh& mesh, const Cage& cage, BlenderVersion version) {
  if (!mesh.dicing.curved) return nullptr;
  std::vector<Values> uv_maps;
  for (const scene::Attribute& attribute : mesh.attributes) {
    if (is_smooth_uv_map(attribute, mesh)) uv_maps.push_back({attribute.values.span(), 2});
  }
  return LimitSurface::of(mesh, cage, uv_maps, isolation_of(mesh, cage, version));
}

// In one state of its motion. A vertex that has only flat faces has one too, for displacement.
std::vector<Vec3> vertex_normals_of(const Mesh& mesh, size_t state) {
  const std::span given = in_state(mesh.normals, mesh.motion_normals, state);
  if (mesh.normal_domain == Domain::Point) return {given.begin(), given.end()};
  std::vector<Vec3> normals;
  for (const kernel::float3 normal : vertex_normals(mesh)) normals.push_back(from_kernel(normal));
  for (size_t corner = 0; corner < given.size(); ++corner) {
    if (given[corner] != Vec3{}) normals[mesh.corner_vertices[corner]] = given[corner];
  }
  return normals;
}

std::vector<bool> flat_faces_of(const Mesh& mesh) {
  std::vector<bool> is_flat(mesh.face_count, mesh.normal_domain == Domain::Face);
  if (mesh.normal_domain != Domain::Corner) return is_flat;
  for (size_t i = 0; i < mesh.triangle_corners.size(); ++i)
    is_flat[face_of(mesh, i)] = mesh.normals[mesh.triangle_corners[i][0]] == Vec3{};
  return is_flat;
}

class Tessellator {
 public:
  Tessellator(const Mesh& mesh, const Cage& cage, BlenderVersion version,
              const std::stop_token& stop)
      : mesh_(mesh),
        cage_(cage),
        stop_(stop),
        limit_(limit_of(mesh, cage, version)),
        has_own_normal_attribute_(limit_ && !version.has(Behaviour::SubdividesTwice)) {
    const Field positions = smooth_field(Values::of(mesh.positions.span()), false);
    layout_ = split_into_grids(cage, Ruler(cage, positions, mesh.dicing),
                               version.has(Behaviour::SubdividesTwice) ? 2 : 1, mesh.name, stop);
    add_inner_points(layout_);
  }

  void fill(Mesh& out) && {
    std::vector<Vec3> positions, normals, motion_positions, motion_normals;
    append_state(0, positions, normals);
    for (size_t step = 1; step <= mesh_.motion_steps; ++step)
      append_state(step, motion_positions, motion_normals);
    Triangles triangles = triangles_of(layout_, positions);
    out.positions = std::move(positions);
    out.motion_positions = std::move(motion_positions);
    out.normal_domain = Domain::Point;
    out.normals = std::move(normals);
    out.motion_normals = std::move(motion_normals);
    out.triangle_corners = std::move(triangles.corners);
    out.triangle_faces = std::move(triangles.faces);
    fill_attributes(out);
    out.corner_vertices = std::move(layout_.corner_vertices);
  }

 private:
  Field smooth_field(Values values, bool with_normals) const {
    return limit_ ? limit_->of_vertices(values, with_normals)
                  : linear_field(cage_, values, Domain::Point);
  }

  size_t size_of(Domain domain) const {
    return domain == Domain::Corner ? layout_.sites.size() : layout_.vertex_corners.size();
  }

  // Calls store(index, sample) for each new vertex or corner.
  void sample(const Field& field, Domain domain, const auto& store) const {
    parallel_for(size_of(domain), 1 << 12, [&](size_t begin, size_t end) {
      throw_if_stopped(stop_);
      for (size_t i = begin; i < end; ++i)
        store(i, field(layout_.sites[domain == Domain::Corner ? i : layout_.vertex_corners[i]]));
    });
  }

  void append_state(size_t state, std::vector<Vec3>& positions, std::vector<Vec3>& normals) const {
    const size_t first = positions.size();
    positions.resize(first + size_of(Domain::Point));
    normals.resize(positions.size());
    const Values controls = Values::of(in_state(mesh_.positions, mesh_.motion_positions, state));
    sample(smooth_field(controls, true), Domain::Point, [&](size_t i, const Sample& found) {
      positions[first + i] = from_kernel(xyz(found.value));
      normals[first + i] = from_kernel(found.normal);
    });
    if (limit_) return;
    const std::vector<Vec3> given = vertex_normals_of(mesh_, state);
    sample(smooth_field(Values::of(given), false), Domain::Point,
           [&](size_t i, const Sample& found) {
             normals[first + i] = from_kernel(normalize_or(xyz(found.value), {0, 0, 1}));
           });
  }

  void fill_attributes(Mesh& out) const {
    size_t uv_maps = 0;
    for (scene::Attribute& attribute : out.attributes) {
      if (attribute.domain != Domain::Point && attribute.domain != Domain::Corner) continue;
      if (has_own_normal_attribute_ && attribute.name == "N" && attribute.components == 3) {
        const std::span<const float> normals = Values::of(out.normals.span()).numbers;
        attribute.domain = Domain::Point;
        attribute.values = std::vector(normals.begin(), normals.end());
        continue;
      }
      const Values given = {attribute.values.span(), attribute.components};
      const bool is_position =
          attribute.domain == Domain::Point &&
          (attribute.role == scene::AttributeRole::Generated || attribute.name == "P");
      const Field field = is_smooth_uv_map(attribute, mesh_) ? limit_->of_uv_map(uv_maps++)
                          : is_position                      ? smooth_field(given, false)
                                        : linear_field(cage_, given, attribute.domain);
      std::vector<float> values(size_of(attribute.domain) * given.width);
      sample(field, attribute.domain, [&](size_t i, const Sample& found) {
        const auto numbers = std::bit_cast<std::array<float, 4>>(found.value);
        std::copy_n(numbers.begin(), given.width, values.data() + i * given.width);
      });
      attribute.values = std::move(values);
    }
  }

  const Mesh& mesh_;
  const Cage& cage_;
  const std::stop_token& stop_;
  const std::unique_ptr<LimitSurface> limit_;
  const bool has_own_normal_attribute_;
  Layout layout_;
};

}  // namespace

bool can_tessellate(const Mesh& cage) { return !cage.dicing.curved || has_limit_surfaces(); }

Mesh tessellated(const Mesh& cage, BlenderVersion version, const std::stop_token& stop) {
  Mesh out = cage;
  out.cage.reset();
  out.dicing.levels = 0;
  const Cage topology(cage);
  if (topology.faces.empty()) return without_sharp_edges(std::move(out));  // It has no area.
  out.edges = {};
  Tessellator(cage, topology, version, stop).fill(out);
  return out;
}

Mesh with_flat_faces(Mesh surface, const Mesh& cage,
                     std::span<const scene::DisplacementMethod> methods) {
  constexpr auto kBoth = scene::DisplacementMethod::Both;
  const std::vector<bool> is_flat = flat_faces_of(cage);
  if (std::ranges::count(is_flat, true) == 0) return surface;
  if (std::ranges::count(is_flat, false) == 0 && std::ranges::count(methods, kBoth) == 0) {
    surface.normal_domain = Domain::Face;
    surface.normals = surface.motion_normals = {};
    return surface;
  }

  const std::vector<kernel::float3> of_faces = face_normals(cage);
  const size_t before = surface.normals.size(), corners = surface.corner_vertices.size();
  for (Array<Vec3>* stored : {&surface.normals, &surface.motion_normals}) {
    std::vector<Vec3> normals(stored->size() / before * corners);
    for (size_t i = 0; i < surface.triangle_corners.size(); ++i) {
      const size_t face = face_of(surface, i);
      if (is_flat[face] && (methods.empty() || methods[i] != kBoth)) continue;
      const bool is_plane = is_flat[face] && !cage.dicing.curved;
      for (const uint32_t corner : surface.triangle_corners[i]) {
        size_t source = surface.corner_vertices[corner];
        for (size_t at = corner; at < normals.size(); at += corners, source += before)
          normals[at] = is_plane ? from_kernel(of_faces[face]) : (*stored)[source];
      }
    }
    *stored = std::move(normals);
  }
  surface.normal_domain = Domain::Corner;
  return surface;
}

}  // namespace kiln::subdivision
